#include "locks.h"

#include "../initialize.h"
#include "../load_queue.h"
#include "object_tables.h"

#include <sched.h>
#include <unistd.h>

namespace sendcheck::runtime {

void SpinLock::wait_and_lock() {
  constexpr unsigned spins = 200, yields = 20;
  for (unsigned tries = 0; is_held_.load(std::memory_order_relaxed) ||
                           is_held_.exchange(true, std::memory_order_acquire);
       ++tries) {
    if (tries >= spins + yields) {
      usleep(50); // The holder may have a lower priority, which a yield does not let run.
    } else if (tries >= spins) {
      sched_yield();
    }
  }
}

// A fork copies only its own thread, so no other may hold a lock at that moment.
namespace {

constinit thread_local bool is_locked_for_fork = false;

template <class Action>
void for_each_spin_lock(Action action) {
  for (StripedLock* locks :
       {&property_locks, &association_locks, &weak_locks, &monitor_locks, &struct_locks}) {
    for (SpinLock& lock : *locks) {
      (lock.*action)();
    }
  }
  (trampoline_lock.*action)();
}

void lock_all() {
  is_locked_for_fork = !is_only_thread();
  if (is_locked_for_fork) {
    load_lock.lock();
    cxx_property_lock.lock();
    for_each_spin_lock(&SpinLock::lock);
    runtime_lock.lock();
  }
}

void unlock_all() {
  if (is_locked_for_fork) {
    runtime_lock.unlock();
    for_each_spin_lock(&SpinLock::unlock);
    cxx_property_lock.unlock();
    load_lock.unlock();
  }
}

void start_child() {
  if (is_locked_for_fork) {
    abandon_other_initializers();
    abandon_other_monitors();
  }
  unlock_all();
}

__attribute__((constructor(101))) void watch_forks() {
  pthread_atfork(lock_all, unlock_all, start_child);
}

} // namespace
} // namespace sendcheck::runtime
