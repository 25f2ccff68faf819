// The locks of the language's tables. One that is held while a method runs may be followed by any
// that is declared after it here, and by the runtime lock. A fork takes them in that order.
#pragma once

#include "../base.h"

#include <sys/single_threaded.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace sendcheck::runtime {

// While it is true, no atomic instruction is needed. Only this thread can make it false.
inline bool is_only_thread() {
  return __libc_single_threaded != 0;
}

// For short holds. It costs one atomic instruction, where a mutex costs two.
class alignas(64) SpinLock {
public:
  void lock() {
    if (is_only_thread() && !is_held_.load(std::memory_order_relaxed)) {
      is_held_.store(true, std::memory_order_relaxed);
    } else if (is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      wait_and_lock();
    }
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

private:
  void wait_and_lock();

  std::atomic<bool> is_held_ = false;
};

using Spinning = std::unique_lock<SpinLock>;

// Threads that work on different addresses seldom share a stripe.
constexpr std::size_t stripe_count = 64;

inline std::size_t stripe_of(const void* address) {
  const auto bits = reinterpret_cast<std::uintptr_t>(address);
  return (bits >> 4 ^ bits >> 10) % stripe_count;
}

using StripedLock = std::array<SpinLock, stripe_count>;

// Holds the stripes of two addresses, lowest first.
class TwoStripes {
public:
  TwoStripes(StripedLock& locks, const void* one, const void* other)
      : lower_(locks[std::min(stripe_of(one), stripe_of(other))]),
        upper_(stripe_of(one) == stripe_of(other)
                   ? Spinning()
                   : Spinning(locks[std::max(stripe_of(one), stripe_of(other))])) {}

private:
  Spinning lower_, upper_;
};

inline constinit RecursiveLock cxx_property_lock;
inline constinit StripedLock property_locks, association_locks, weak_locks, monitor_locks,
    struct_locks;
inline constinit SpinLock trampoline_lock;

} // namespace sendcheck::runtime
