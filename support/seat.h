// One thread of a process that is rewound. It works on a stack that the snapshot puts back, and
// rests on one that the snapshot leaves alone. A seat must itself lie outside the snapshot.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <pthread.h>
#include <span>
#include <ucontext.h>

namespace sendcheck {

/// Private memory behind a guard, for as long as the process lives. Null if there is none.
std::byte* reserve_guarded(std::size_t size);

class Seat {
public:
  using Work = void* (*)(void*);

  /// It has a thread leave its work.
  static constexpr int stop_signal = SIGUSR1;

  /// Of the calling thread.
  static inline thread_local Seat* own = nullptr;
  /// Those that have not worked since the snapshot. Empty in an ordinary process.
  static inline std::span<Seat> spare;

  /// Each returns whether it could. The first seats the calling thread, and the second a new one.
  bool take();
  bool take_with_new_thread();

  // On its own thread.

  /// Returns when the work does, or leaves.
  void perform(Work work, void* argument);
  /// For a signal handler. It returns only if there is no work to leave.
  void leave();

  // On another.

  void assign(Work work, void* argument);
  /// Whether it is at rest within `wait`.
  bool await_rest(std::chrono::nanoseconds wait);
  void stop() const;

  /// The part of its stack that only a deep recursion reaches.
  [[nodiscard]] std::span<std::byte> depths() const;
  [[nodiscard]] pthread_t thread() const { return thread_; }
  [[nodiscard]] pid_t id() const { return id_; }

private:
  static void rest();

  Work work_;
  void* argument_;
  pthread_t thread_;
  std::atomic<pid_t> id_;
  std::atomic<int> is_assigned_; ///< A futex: the C library's waits would write to the snapshot.
  std::atomic<bool> is_working_;
  ucontext_t at_work_, at_rest_;
  std::array<std::byte, 65536> signal_stack_, resting_stack_;
};

} // namespace sendcheck
