// @synchronized. A monitor belongs to an object only while a thread holds or awaits it, so objects
// carry nothing, and need no clean-up.

#include "locks.h"
#include "object_tables.h"

#include <objc/objc-sync.h>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sendcheck::runtime {
namespace {

// Guarded by its stripe. Never freed, since a waiter sleeps on it without the stripe.
struct Monitor {
  Monitor* next;
  id object = nullptr;
  const void* owner = nullptr;
  std::uint32_t depth = 0, waiters = 0;
  std::uint32_t turn = 0; // Counts the times that waiters were let go.

  [[nodiscard]] bool is_unused() const { return depth == 0 && waiters == 0; }
};

constinit std::array<Monitor*, stripe_count> monitors = {};

const void* this_thread() {
  return __builtin_thread_pointer();
}

Monitor& monitor_of(id object) {
  Monitor*& first = monitors[stripe_of(object)];
  Monitor* spare = nullptr;
  for (Monitor* monitor = first; monitor != nullptr; monitor = monitor->next) {
    if (monitor->object == object) [[likely]] {
      return *monitor;
    }
    spare = monitor->is_unused() ? monitor : spare;
  }
  spare = spare != nullptr ? spare : first = new Monitor{first};
  spare->object = object;
  return *spare;
}

bool try_take(Monitor& monitor) {
  if (monitor.depth != 0 && monitor.owner != this_thread()) {
    return false;
  }
  monitor.owner = this_thread();
  ++monitor.depth;
  return true;
}

__attribute__((cold)) void wait_for_turn(Monitor& monitor, Spinning& lock) {
  const std::uint32_t turn = monitor.turn;
  ++monitor.waiters;
  lock.unlock();
  syscall(SYS_futex, &monitor.turn, FUTEX_WAIT_PRIVATE, turn, nullptr);
  lock.lock();
  --monitor.waiters;
}

} // namespace

void abandon_other_monitors() {
  for (Monitor* monitor : monitors) {
    for (; monitor != nullptr; monitor = monitor->next) {
      monitor->depth = monitor->owner == this_thread() ? monitor->depth : 0;
      monitor->waiters = 0;
    }
  }
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

int objc_sync_enter(id object) {
  if (object != nullptr) {
    Spinning lock(monitor_locks[stripe_of(object)]);
    for (Monitor& monitor = monitor_of(object); !try_take(monitor);) {
      wait_for_turn(monitor, lock);
    }
  }
  return OBJC_SYNC_SUCCESS;
}

BOOL objc_sync_try_enter(id object) {
  const Spinning lock(monitor_locks[stripe_of(object)]);
  return object == nullptr || try_take(monitor_of(object));
}

int objc_sync_exit(id object) {
  if (object == nullptr) {
    return OBJC_SYNC_SUCCESS;
  }
  Spinning lock(monitor_locks[stripe_of(object)]);
  Monitor& monitor = monitor_of(object);
  if (monitor.depth == 0 || monitor.owner != this_thread()) {
    return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
  }
  if (--monitor.depth == 0 && monitor.waiters != 0) [[unlikely]] {
    ++monitor.turn;
    lock.unlock();
    syscall(SYS_futex, &monitor.turn, FUTEX_WAKE_PRIVATE, 1);
  }
  return OBJC_SYNC_SUCCESS;
}
