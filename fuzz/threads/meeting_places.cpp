// What takes the place of a runtime's calls to locks, to the allocator and their like. A thread
// that waits for a lock gives its turn away. One that waits in any other way really does so, until
// its conductor notices.
#include "fuzz/threads/guest.h"

#include "fuzz/threads/imports.h"
#include "fuzz/threads/stepper.h"

#include <cerrno>
#include <cstdlib>
#include <map>
#include <new>
#include <sched.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>
#include <utility>

namespace sendcheck::fuzz {

using scenario::Meeting;

namespace {

template <class Object>
Guest::Lock lock_of(Object* object) {
  return {const_cast<std::remove_volatile_t<Object>*>(object),
          std::is_same_v<Object, pthread_mutex_t> || std::is_same_v<Object, mtx_t>};
}

// The calls of both POSIX and C11 give 0 for success.
template <class Object, int (*Take)(Object*), int (*Try)(Object*)>
[[gnu::noinline]] int take(Object* object) {
  Guest* const guest = Guest::current;
  if (guest == nullptr) {
    return Take(object);
  }
  const Stepping stepping(Stepping::at_lock);
  Stepping::note_lock(lock_of(object).address, !guest->holds(lock_of(object).address));
  guest->meet(Meeting::lock, __builtin_return_address(0));
  guest->awaited = lock_of(object);
  int result = 0;
  while (Try(object) != 0) {
    // If it has the lock already, only the real call knows whether that is an error.
    if (guest->holds(guest->awaited.address) || !guest->give_way()) {
      result = Take(object);
      break;
    }
  }
  guest->awaited = {};
  if (result == 0) {
    guest->note_taken(lock_of(object));
  }
  return result;
}

template <class Object, int (*Try)(Object*)>
[[gnu::noinline]] int try_to_take(Object* object) {
  Guest* const guest = Guest::current;
  if (guest == nullptr) {
    return Try(object);
  }
  const Stepping stepping(Stepping::at_lock);
  const Guest::Lock lock = lock_of(object);
  Stepping::note_lock(lock.address, true);
  if (guest->last_refused == lock.address) {
    guest->give_way(); // It spins.
  } else {
    guest->meet(Meeting::lock, __builtin_return_address(0));
  }
  const int result = Try(object);
  guest->last_refused = result == 0 ? nullptr : lock.address;
  if (result == 0) {
    guest->note_taken(lock);
  }
  return result;
}

template <class Object, int (*Release)(Object*)>
[[gnu::noinline]] int release(Object* object) {
  const Stepping stepping(Stepping::at_lock);
  const int result = Release(object);
  if (Guest* const guest = Guest::current) {
    guest->note_released(lock_of(object).address);
    Stepping::note_lock(lock_of(object).address, !guest->holds(lock_of(object).address));
    guest->meet(Meeting::unlock, __builtin_return_address(0));
  }
  return result;
}

/// Meets before the call. With `IsWatched`, the call may come back into the runtime's code.
template <Meeting Kind, class Signature, Signature* Function, bool IsWatched = false>
struct Before;

template <Meeting Kind, class Result, class... Arguments, Result (*Function)(Arguments...),
          bool IsWatched>
struct Before<Kind, Result(Arguments...), Function, IsWatched> {
  [[gnu::noinline]] static Result call(Arguments... arguments) {
    std::optional<Stepping> stepping(std::in_place, false);
    if (Guest::current != nullptr) {
      Guest::current->meet(Kind, __builtin_return_address(0));
    }
    if (IsWatched) {
      stepping.reset();
    }
    return Function(arguments...);
  }
};

template <class Signature, Signature* Function>
struct Pause;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Pause<Result(Arguments...), Function> {
  static Result call(Arguments... arguments) {
    const Stepping stepping(false);
    return Guest::current != nullptr && Guest::current->give_way() ? Result()
                                                                   : Function(arguments...);
  }
};

// It is variadic, and no convention here passes such words differently.
[[gnu::noinline]] long call_system(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_futex && Guest::current != nullptr) {
    const Stepping stepping(false);
    Guest::current->meet(Meeting::signal, __builtin_return_address(0));
  }
  return syscall(number, a, b, c, d, e, f);
}

// For -fsanitize-coverage=trace-loads,trace-stores. A thread's own stack lies just above this call.
[[gnu::noinline]] void touch(const void* address) {
  constexpr std::uintptr_t near = 1 << 16;
  const auto above = reinterpret_cast<std::uintptr_t>(address) -
                     reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (Guest::current != nullptr && above > near) {
    const Stepping stepping(false);
    Guest::current->meet(Meeting::access, __builtin_return_address(0));
  }
}

using Replacements = std::map<std::string_view, void*>;

template <class Object, int (*Take)(Object*), int (*Try)(Object*), int (*Release)(Object*)>
void add_lock(Replacements& all, std::array<std::string_view, 3> names) {
  all[names[0]] = reinterpret_cast<void*>(take<Object, Take, Try>);
  all[names[1]] = reinterpret_cast<void*>(try_to_take<Object, Try>);
  all[names[2]] = reinterpret_cast<void*>(release<Object, Release>);
}

template <Meeting Kind, class Signature, Signature* Function, bool IsWatched = false>
void* before() {
  return reinterpret_cast<void*>(Before<Kind, Signature, Function, IsWatched>::call);
}

template <class Signature, Signature* Function>
void* pause_in() {
  return reinterpret_cast<void*>(Pause<Signature, Function>::call);
}

// These are also what std::condition_variable calls, from inside the C++ library.
Replacements conditions() {
  using Condition = pthread_cond_t;
  return {{"pthread_cond_wait",
           before<Meeting::signal, int(Condition*, pthread_mutex_t*), pthread_cond_wait>()},
          {"pthread_cond_signal", before<Meeting::signal, int(Condition*), pthread_cond_signal>()},
          {"pthread_cond_broadcast",
           before<Meeting::signal, int(Condition*), pthread_cond_broadcast>()}};
}

Replacements all_replacements() {
  using std::size_t;
  constexpr Meeting memory = Meeting::allocation, signal = Meeting::signal;
  Replacements all{{"malloc", before<memory, void*(size_t), malloc>()},
                   {"calloc", before<memory, void*(size_t, size_t), calloc>()},
                   {"realloc", before<memory, void*(void*, size_t), realloc>()},
                   {"free", before<memory, void(void*), free>()},
                   {"_Znwm", before < memory, void * (size_t), ::operator new>()},
                   {"_ZdlPv", before < memory, void(void*), ::operator delete>()},
      {"_ZdlPvm", before < memory, void(void*, size_t), ::operator delete>()},
      {"sem_wait", before<signal, int(sem_t*), sem_wait>()},
      {"sem_post", before<signal, int(sem_t*), sem_post>()},
      {"cnd_wait", before<signal, int(cnd_t*, mtx_t*), cnd_wait>()},
      {"cnd_signal", before<signal, int(cnd_t*), cnd_signal>()},
      {"cnd_broadcast", before<signal, int(cnd_t*), cnd_broadcast>()},
      {"pthread_once", before<signal, int(pthread_once_t*, void (*)()), pthread_once, true>()},
      {"call_once", before<signal, void(once_flag*, void (*)()), call_once, true>()},
      {"syscall", reinterpret_cast<void*>(call_system)},
      {"sched_yield", pause_in<int(), sched_yield>()},
      {"thrd_yield", pause_in<void(), thrd_yield>()},
      {"sleep", pause_in<unsigned(unsigned), sleep>()},
      {"usleep", pause_in<int(useconds_t), usleep>()},
      {"nanosleep", pause_in<int(const timespec*, timespec*), nanosleep>()}};
  all.merge(conditions());
  add_lock<pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_unlock>(
      all, {"pthread_mutex_lock", "pthread_mutex_trylock", "pthread_mutex_unlock"});
  add_lock<pthread_spinlock_t, pthread_spin_lock, pthread_spin_trylock, pthread_spin_unlock>(
      all, {"pthread_spin_lock", "pthread_spin_trylock", "pthread_spin_unlock"});
  add_lock<pthread_rwlock_t, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock,
           pthread_rwlock_unlock>(
      all, {"pthread_rwlock_rdlock", "pthread_rwlock_tryrdlock", "pthread_rwlock_unlock"});
  add_lock<pthread_rwlock_t, pthread_rwlock_wrlock, pthread_rwlock_trywrlock,
           pthread_rwlock_unlock>(
      all, {"pthread_rwlock_wrlock", "pthread_rwlock_trywrlock", "pthread_rwlock_unlock"});
  add_lock<mtx_t, mtx_lock, mtx_trylock, mtx_unlock>(all,
                                                     {"mtx_lock", "mtx_trylock", "mtx_unlock"});
  return all;
}

// Any library that has come into the process since its start belongs to the runtime. The others
// work for sendcheck too, and stay as they are.
const Imports& imports() {
  static const Imports found([all = all_replacements(), some = conditions()](
                                 std::string_view library, std::string_view symbol) -> void* {
    const bool is_of_runtime = !was_loaded_at_start(library);
    if (is_of_runtime && (symbol.starts_with("__sanitizer_cov_load") ||
                          symbol.starts_with("__sanitizer_cov_store"))) {
      return reinterpret_cast<void*>(touch);
    }
    const bool is_of_cpp = library.find("/libstdc++.") != std::string_view::npos;
    const Replacements& table = is_of_runtime ? all : some;
    const auto replacement = table.find(symbol);
    return (is_of_runtime || is_of_cpp) && replacement != table.end() ? replacement->second
                                                                      : nullptr;
  });
  return found;
}

} // namespace

void find_meeting_places() {
  imports();
}

void watch_meeting_places() {
  static bool is_watching = false;
  if (!std::exchange(is_watching, true)) {
    imports().redirect();
  }
}

void WatchedLock::lock() {
  take<pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock>(&mutex_);
}

void WatchedLock::unlock() {
  release<pthread_mutex_t, pthread_mutex_unlock>(&mutex_);
}

} // namespace sendcheck::fuzz
