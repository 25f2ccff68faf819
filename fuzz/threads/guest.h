// A thread of a block, as the code that it runs sees it. That code reports each place where it may
// meet another thread, and each lock that it takes.
#pragma once

#include "scenario/trace.h"

#include <array>
#include <atomic>
#include <pthread.h>

namespace sendcheck::fuzz {

class Guest {
public:
  struct Lock {
    const void* address = nullptr;
    bool is_mutex = false; ///< Then the C library knows its owner too.

    /// The id of the thread that has the mutex, or 0.
    [[nodiscard]] pid_t owner() const {
      return is_mutex ? static_cast<const pthread_mutex_t*>(address)->__data.__owner : 0;
    }
  };

  /// Null but on the threads of a block.
  static inline thread_local Guest* current = nullptr;

  /// The thread may be preempted here. `caller` is an address that tells such places apart.
  virtual void meet(scenario::Meeting kind, const void* caller) = 0;
  /// Lets the other threads run. False once no one hands out turns, so it must really wait.
  virtual bool give_way() = 0;

  void note_taken(Lock lock);
  void note_released(const void* address);
  [[nodiscard]] bool holds(const void* address) const;
  /// On its own thread.
  [[nodiscard]] bool holds_any() const;

  Lock awaited;
  const void* last_released = nullptr;
  const void* last_refused = nullptr; ///< The lock of its last call, if that only tried and failed.

protected:
  ~Guest() = default;

private:
  std::array<Lock, 64> held_{};
  std::size_t held_count_ = 0;
};

/// For sendcheck's own callbacks.
[[gnu::noinline]] void meet_here(scenario::Meeting kind);

/// Finds the calls to locks, to the allocator and their like in the libraries that are loaded.
void find_meeting_places();
/// In a fork: has each such call report to its thread's Guest.
void watch_meeting_places();

/// A lock of sendcheck's own, which takes part in a schedule as a runtime's do.
class WatchedLock {
public:
  void lock();
  void unlock();

private:
  pthread_mutex_t mutex_ = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
};

} // namespace sendcheck::fuzz
