// What every part of the runtime uses: the lock, global state, atomic access and diagnostics.
#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <type_traits>

namespace sendcheck::runtime {

// Guards all runtime state against other writers. Never held while a method runs.
inline constinit std::mutex runtime_lock;
using Lock = std::unique_lock<std::mutex>;

// Releases a held lock for a scope, and takes it back even if the scope throws.
class Unlocked {
public:
  explicit Unlocked(Lock& lock) : lock_(lock) { lock_.unlock(); }
  ~Unlocked() { lock_.lock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

private:
  Lock& lock_;
};

// Unlike std::recursive_mutex, it still knows its owner in the child of a fork.
class RecursiveLock {
public:
  void lock() {
    if (owner_.load(std::memory_order_relaxed) != pthread_self()) {
      mutex_.lock();
      owner_.store(pthread_self(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() {
    if (--depth_ == 0) {
      owner_.store({}, std::memory_order_relaxed);
      mutex_.unlock();
    }
  }

private:
  std::mutex mutex_;
  std::atomic<pthread_t> owner_ = {};
  unsigned depth_ = 0;
};

// The one T. Never destroyed, because constructors and exit handlers send messages too.
template <class T>
T& global() {
  static T& instance = *new T();
  return instance;
}

// For words that are read without the lock but lie in records that the compiler lays out.
template <class T>
T load_acquire(const T& word) {
  return std::atomic_ref(const_cast<T&>(word)).load(std::memory_order_acquire);
}

template <class T>
void store_release(T& word, std::type_identity_t<T> value) {
  std::atomic_ref(word).store(value, std::memory_order_release);
}

// Both print one line on standard error.
__attribute__((format(printf, 1, 2))) void warn(const char* format, ...);
[[noreturn]] __attribute__((format(printf, 1, 2))) void fatal(const char* format, ...);

} // namespace sendcheck::runtime
