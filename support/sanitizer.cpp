#include "support/sanitizer.h"

#include "support/crash_stack.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sendcheck::sanitizer {
namespace {

// A sanitizer holds its locks while it reports, so nothing may be allocated then.
struct Unclaimed {
  std::array<char, 512> summary;
  CrashStack::Calls<64> calls;
};
std::array<Unclaimed, 16> unclaimed;
std::size_t unclaimed_count = 0;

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

const auto set_report_path =
    reinterpret_cast<void (*)(const char*)>(dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"));

} // namespace

bool is_present() {
  return set_report_path != nullptr;
}

void report_to_standard_error() {
  if (set_report_path != nullptr) {
    set_report_path("stderr");
  }
}

bool watches_threads() {
  return has_thread_sanitizer;
}

std::vector<Report> unclaimed_reports() {
  std::vector<Report> reports;
  for (const auto& [summary, calls] : std::span(unclaimed).first(unclaimed_count)) {
    reports.push_back({summary.data(), {calls.frames().begin(), calls.frames().end()}});
  }
  return reports;
}

void take_report(const char* summary) {
  const std::string_view line = summary;
  syscall(SYS_write, STDERR_FILENO, line.data(), line.size());
  syscall(SYS_write, STDERR_FILENO, "\n", 1);
  std::array<char, 64> room{};
  const std::string_view fault = fault_in(line, room);
  if (on_report != nullptr) {
    on_report(fault);
  } else if (unclaimed_count < unclaimed.size() && fault != "lock-order-inversion") {
    // That one does no harm while a library loads, as no other thread can reach its locks yet.
    auto& [text, calls] = unclaimed[unclaimed_count++];
    line.copy(text.data(), text.size() - 1);
    calls = CrashStack::calls_here();
  }
}

} // namespace sendcheck::sanitizer
