// One thread of a concurrent block, as its conductor sees it.
#pragma once

#include "support/seat.h"
#include "support/task.h"

#include <atomic>
#include <cstdint>
#include <functional>
#include <pthread.h>
#include <semaphore.h>

namespace sendcheck::fuzz {

/// Each give_turn() is answered by one hand_back(), until the worker is released. After that it
/// waits for no turn.
class Worker final : public Task {
public:
  enum class Activity : std::uint8_t {
    running,  ///< Or waiting for a CPU, or for the disk.
    sleeping, ///< In a system call that may end of its own accord.
    waiting,  ///< Until another thread wakes it.
  };

  static constexpr int interrupt_signal = SIGUSR2;

  /// What the first worker of a process would otherwise ask of the kernel.
  static void prepare();

  explicit Worker(std::function<void(Worker&)> work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// The thread must have been joined.
  ~Worker();

  // For the thread itself. They may be called in a signal handler.
  void await_turn();
  void hand_back();

  // For the conductor.
  void give_turn();
  bool has_handed_back(std::chrono::nanoseconds wait);
  /// Makes the thread hand back and await another turn, wherever it is.
  void interrupt();
  void release();
  bool join(std::chrono::nanoseconds wait);
  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] bool is_released() const { return is_released_; }
  [[nodiscard]] Activity activity() const;
  [[nodiscard]] std::chrono::nanoseconds cpu_time() const override;
  [[nodiscard]] bool is_idle() const override { return activity() != Activity::running; }

private:
  static void on_interrupt(int signal);

  std::function<void(Worker&)> work_;
  sem_t turn_{}, handed_back_{};
  std::atomic<bool> has_turn_ = false, is_interrupted_ = false, is_released_ = false;
  std::atomic<pid_t> id_ = 0;
  Seat* seat_ = nullptr; ///< Null if it has a new thread.
  pthread_t thread_{};
  bool is_joined_ = false;
};

} // namespace sendcheck::fuzz
