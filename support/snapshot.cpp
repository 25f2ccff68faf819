#include "support/snapshot.h"

#include "support/system_calls.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace sendcheck {
namespace {

bool protect(std::byte* begin, std::size_t size, int protection) {
  return own_system_call(SYS_mprotect, begin, size, protection) == 0;
}

bool lies_in(const void* address, const std::byte* begin, std::size_t size) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin) < size;
}

} // namespace

Snapshot* Snapshot::prepare() {
  const auto page_size = static_cast<std::size_t>(getpagesize());
  const std::size_t head = (sizeof(Snapshot) / page_size + 1) * page_size;
  // A guard on each side keeps a neighbour's overflow out, and the kernel from joining the two.
  void* const whole = mmap(nullptr, head + saved_bytes + 2 * page_size, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) {
    return nullptr;
  }
  std::byte* const inner = static_cast<std::byte*>(whole) + page_size;
  return protect(inner, head + saved_bytes, PROT_READ | PROT_WRITE)
             ? new (inner) Snapshot(page_size, inner + head)
             : nullptr;
}

bool Snapshot::add_blank(std::span<std::byte> memory) {
  if (blank_count_ == blanks_.size()) {
    return false;
  }
  blanks_[blank_count_++] = {memory, false};
  return protect(memory.data(), memory.size(), PROT_READ);
}

bool Snapshot::find_regions() {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> maps(std::fopen("/proc/self/maps", "re"),
                                                             std::fclose);
  void *begin = nullptr, *end = nullptr;
  std::array<char, 5> rights{};
  while (maps && std::fscanf(maps.get(), "%p-%p %4s%*[^\n]", &begin, &end, rights.data()) == 3) {
    auto* const first = static_cast<std::byte*>(begin);
    const auto size = static_cast<std::size_t>(static_cast<std::byte*>(end) - first);
    if (rights[1] != 'w' || rights[3] != 'p' || lies_in(this, first, size) ||
        lies_in(__builtin_frame_address(0), first, size)) {
      continue;
    }
    if (region_count_ == regions_.size()) {
      return false;
    }
    regions_[region_count_++] = {first, size, PROT_READ | (rights[2] == 'x' ? PROT_EXEC : 0)};
  }
  return maps && std::feof(maps.get()) != 0;
}

bool Snapshot::take(std::span<const pthread_t> threads) {
  if (!find_regions()) {
    return false;
  }
  // The kernel writes to a thread's control block as it schedules, and cannot take a fault there.
  constexpr std::size_t control_block_bytes = 2560;
  for (const pthread_t thread : threads) {
    open(reinterpret_cast<void*>(thread));
    open(reinterpret_cast<void*>(thread + control_block_bytes));
  }
  always_open_ = open_count_;
  return std::ranges::all_of(std::span(regions_).first(region_count_), [&](const Region& region) {
    std::byte* const end = region.begin + region.size;
    for (std::byte* next = region.begin; next < end;) {
      std::byte* gap = end;
      for (const Page& page : std::span(open_).first(always_open_)) {
        gap = page.address >= next ? std::min(gap, page.address) : gap;
      }
      if (!protect(next, static_cast<std::size_t>(gap - next), region.protection)) {
        return false;
      }
      next = gap + page_size_;
    }
    return true;
  });
}

bool Snapshot::absorb(const void* address) {
  while (is_in_use_.test_and_set()) {
    sched_yield();
  }
  const bool is_open = open(address);
  is_in_use_.clear();
  return is_open;
}

bool Snapshot::open(const void* address) {
  for (auto& [memory, is_open] : std::span(blanks_).first(blank_count_)) {
    if (lies_in(address, memory.data(), memory.size())) {
      return is_open = protect(memory.data(), memory.size(), PROT_READ | PROT_WRITE);
    }
  }
  const auto regions = std::span(regions_).first(region_count_);
  const auto region = std::ranges::find_if(
      regions, [&](const Region& any) { return lies_in(address, any.begin, any.size); });
  auto* const page = reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) /
                                                  page_size_ * page_size_);
  // Another thread may have had the same fault.
  if (region == regions.end() || has_overflowed_ ||
      std::ranges::count(std::span(open_).first(open_count_), page, &Page::address) != 0) {
    return region != regions.end();
  }
  if (open_count_ == saved_bytes / page_size_) {
    has_overflowed_ = true;
    return std::ranges::all_of(regions, [](const Region& any) {
      return protect(any.begin, any.size, any.protection | PROT_WRITE);
    });
  }
  std::memcpy(copy_of(open_count_), page, page_size_);
  open_[open_count_++] = {page, region->protection, 0};
  return protect(page, page_size_, region->protection | PROT_WRITE);
}

bool Snapshot::restore() {
  // By then, comparing the page has cost about as much as another fault would.
  constexpr std::uint32_t most_idle_rounds = 100;
  for (std::size_t index = open_count_; index-- > 0 && !has_overflowed_;) {
    Page& page = open_[index];
    if (std::memcmp(page.address, copy_of(index), page_size_) != 0) {
      std::memcpy(page.address, copy_of(index), page_size_);
      page.idle_rounds = 0;
    } else if (++page.idle_rounds > most_idle_rounds && index >= always_open_) {
      close(index);
    }
  }
  for (auto& [memory, is_open] : std::span(blanks_).first(blank_count_)) {
    if (std::exchange(is_open, false) &&
        (own_system_call(SYS_madvise, memory.data(), memory.size(), MADV_DONTNEED) != 0 ||
         !protect(memory.data(), memory.size(), PROT_READ))) {
      return false;
    }
  }
  return !has_overflowed_;
}

void Snapshot::close(std::size_t index) {
  if (protect(open_[index].address, page_size_, open_[index].protection)) {
    open_[index] = open_[--open_count_];
    std::memmove(copy_of(index), copy_of(open_count_), page_size_);
  }
}

} // namespace sendcheck
