// A copy of this process's private memory, which can be put back in microseconds.
//
// Each writable page starts out protected. The first write to it faults, and the page is then saved
// and opened. So only open pages can differ from the snapshot, and only they are put back. The
// stack of the thread that takes the snapshot is left out. Any other thread must be at rest, on a
// stack in shared memory, whenever the snapshot is taken or put back.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <pthread.h>
#include <span>

namespace sendcheck {

class Snapshot {
public:
  /// The snapshot lives in memory of its own, for as long as the process. Null if it cannot be had.
  static Snapshot* prepare();

  /// Zeroed memory that is seldom written, and then all over, such as the depths of a stack. It is
  /// opened as a whole, and put back by the kernel. Returns whether there is room for another.
  bool add_blank(std::span<std::byte> memory);
  /// From here on, each SIGSEGV must be offered to absorb(). Returns whether that can be done.
  bool take(std::span<const pthread_t> threads);
  /// Whether a refused write to that address will now succeed. It may run in a signal handler.
  bool absorb(const void* address);
  /// False if more was written than the snapshot has room for. The process is then on its own.
  bool restore();

private:
  static constexpr std::size_t saved_bytes = std::size_t{4} << 20, least_page_size = 4096;

  struct Region {
    std::byte* begin;
    std::size_t size;
    int protection;
  };
  struct Page {
    std::byte* address;
    int protection;
    std::uint32_t idle_rounds; ///< Since it was last found changed.
  };

  struct Blank {
    std::span<std::byte> memory;
    bool is_open;
  };

  Snapshot(std::size_t page_size, std::byte* saved) : page_size_(page_size), saved_(saved) {}
  bool find_regions();
  [[nodiscard]] std::byte* copy_of(std::size_t index) const { return saved_ + index * page_size_; }
  bool open(const void* address);
  void close(std::size_t index);

  std::size_t page_size_;
  std::byte* saved_;
  std::atomic_flag is_in_use_;
  bool has_overflowed_ = false;
  std::size_t region_count_ = 0, open_count_ = 0, always_open_ = 0, blank_count_ = 0;
  std::array<Blank, 16> blanks_;
  std::array<Region, 1024> regions_;
  std::array<Page, saved_bytes / least_page_size> open_;
};

} // namespace sendcheck
