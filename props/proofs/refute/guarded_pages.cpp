#include "props/proofs/refute/guarded_pages.h"

#include "support/errors.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t guard_size = std::size_t{16} << 20;

[[noreturn]] void fail_to_map() {
  throw EnvironmentError(std::string("cannot map memory to run the code: ") + std::strerror(errno));
}

} // namespace

GuardedPages::GuardedPages(std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t rounded = (size + page - 1) / page * page;
  const std::size_t total = rounded + 2 * guard_size;
  void* start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    fail_to_map();
  }
  mapping_.reset(start, [total](void* memory) { munmap(memory, total); });
  bytes_ = {static_cast<std::uint8_t*>(start) + guard_size, rounded};
  protect(PROT_READ | PROT_WRITE);
}

void GuardedPages::protect(int protection) const {
  if (mprotect(bytes_.data(), bytes_.size(), protection) != 0) {
    fail_to_map();
  }
}

} // namespace sendcheck::proofs
