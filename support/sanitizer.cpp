#include "support/sanitizer.h"

#include "support/files.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sendcheck::sanitizer {
namespace {

// A sanitizer holds its locks while it reports, so nothing may be allocated then.
std::array<char, 8192> unclaimed;
std::size_t unclaimed_size = 0;

bool has(const char* symbol) {
  return dlsym(RTLD_DEFAULT, symbol) != nullptr;
}

// "SUMMARY: ThreadSanitizer: data race (lib.so+0x12)", or with a file or an address after the
// words.
std::string_view fault_in(std::string_view summary, std::array<char, 64>& room) {
  summary.remove_prefix(std::min(summary.find("Sanitizer: ") + 11, summary.size()));
  const bool has_spaces = watches_threads() && summary.find('-') > summary.find(' ');
  summary = summary.substr(0, has_spaces ? summary.find(" (") : summary.find(' '));
  const std::size_t size = summary.copy(room.data(), room.size());
  std::ranges::replace(room, ' ', '-');
  return {room.data(), size};
}

const bool has_thread_sanitizer = has("__tsan_init");

} // namespace

bool is_present() {
  static const bool is_there = has("__sanitizer_set_report_path");
  return is_there;
}

bool watches_threads() {
  return has_thread_sanitizer;
}

std::vector<std::string> unclaimed_reports() {
  return split({unclaimed.data(), unclaimed_size}, '\n');
}

void take_report(const char* summary) {
  const std::string_view line = summary;
  syscall(SYS_write, STDERR_FILENO, line.data(), line.size());
  syscall(SYS_write, STDERR_FILENO, "\n", 1);
  if (on_report != nullptr) {
    std::array<char, 64> room{};
    on_report(fault_in(line, room));
  } else if (unclaimed_size < unclaimed.size()) {
    unclaimed_size += line.copy(&unclaimed[unclaimed_size], unclaimed.size() - unclaimed_size - 1);
    unclaimed[unclaimed_size++] = '\n';
  }
}

} // namespace sendcheck::sanitizer
