// Interrupts the thread that made it, once that has used so much processor time.
#pragma once

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <functional>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace sendcheck::proofs {

class ProcessorAlarm {
public:
  /// `interrupt` is called on another thread, and only between `arm` and `disarm`.
  ProcessorAlarm(double seconds, std::function<void()> interrupt) {
    clockid_t clock{};
    pthread_getcpuclockid(pthread_self(), &clock);
    const auto used = [clock] {
      timespec now{};
      clock_gettime(clock, &now);
      return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
    };
    watcher_ = std::jthread([this, used, end = used() + seconds,
                             ring = std::move(interrupt)](const std::stop_token& stop) {
      std::condition_variable_any never;
      for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
        has_rung_ = used() > end;
        if (has_rung_ && is_armed_) {
          ring();
        }
        never.wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
      }
    });
  }

  [[nodiscard]] bool has_rung() const { return has_rung_; }
  void arm() {
    const std::scoped_lock lock(mutex_);
    is_armed_ = true;
  }
  /// Whether it has rung.
  bool disarm() {
    const std::scoped_lock lock(mutex_);
    is_armed_ = false;
    return has_rung_;
  }

private:
  std::mutex mutex_;
  bool is_armed_ = false;
  std::atomic<bool> has_rung_ = false;
  std::jthread watcher_;
};

} // namespace sendcheck::proofs
