// Spares the model and the mutator AddressSanitizer's allocator, which would take a third of a run.
// Any other object goes to that allocator as an array, so the runtime's are checked as before.
#include "support/quick_heap.h"

#include <array>
#include <bit>
#include <cstdint>
#include <new>
#include <sys/mman.h>

namespace {

// Each size is a power of two, and has a stretch of addresses to itself.
constexpr int least_shift = 4, stretch_shift = 28;
constexpr std::size_t size_count = 17, whole_bytes = size_count << stretch_shift;

struct Free {
  Free* next;
};
struct Stretch {
  Free* freed;
  std::size_t used;
};

std::byte* base = nullptr;
std::array<Stretch, size_count> stretches{};

void* take(std::size_t size) {
  if (base == nullptr) {
    base = static_cast<std::byte*>(mmap(nullptr, whole_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  }
  const auto index = static_cast<std::size_t>(std::bit_width((size - 1) >> least_shift));
  if (index >= size_count || base == MAP_FAILED) {
    return nullptr;
  }
  Stretch& stretch = stretches[index];
  if (stretch.freed != nullptr) {
    return std::exchange(stretch.freed, stretch.freed->next);
  }
  const std::size_t end = stretch.used + (std::size_t{1} << (index + least_shift));
  return end >> stretch_shift != 0
             ? nullptr
             : base + (index << stretch_shift) + std::exchange(stretch.used, end);
}

bool give_back(void* object) {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(object) - reinterpret_cast<std::uintptr_t>(base);
  if (base == nullptr || base == MAP_FAILED || offset >= whole_bytes) {
    return false;
  }
  Stretch& stretch = stretches[offset >> stretch_shift];
  stretch.freed = new (object) Free{stretch.freed};
  return true;
}

} // namespace

void* operator new(std::size_t size) {
  void* const object = sendcheck::QuickHeap::is_wanted ? take(size) : nullptr;
  return object != nullptr ? object : operator new[](size);
}

void* operator new(std::size_t size, const std::nothrow_t& nothrow) noexcept {
  return operator new[](size, nothrow);
}

void operator delete(void* object) noexcept {
  if (!give_back(object)) {
    operator delete[](object);
  }
}

void operator delete(void* object, std::size_t size) noexcept {
  if (!give_back(object)) {
    operator delete[](object, size);
  }
}

void operator delete(void* object, const std::nothrow_t& /*nothrow*/) noexcept {
  operator delete(object);
}
