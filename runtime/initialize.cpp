#include "initialize.h"

#include "class.h"
#include "class_table.h"
#include "selector.h"

#include <condition_variable>
#include <thread>
#include <unordered_map>
#include <vector>

namespace sendcheck::runtime {
namespace {

// A class whose +initialize has been sent, but which does not count as initialized yet.
struct Unfinished {
  std::thread::id thread;
  std::vector<Class> dependents; // Their +initialize has returned; they finish with this class.
};

struct Initialization {
  std::unordered_map<Class, Unfinished> unfinished;
  std::condition_variable finished;
};

bool needs_initializing(Class cls) {
  return cls != nullptr && !state_of(cls).initialized;
}

void mark_initialized(Class first) {
  Initialization& initialization = global<Initialization>();
  std::vector<Class> pending;
  for (Class cls = first;; pending.pop_back()) {
    state_of(cls).initialized = true;
    state_of(cls->isa).initialized = true;
    const auto entry = initialization.unfinished.extract(cls);
    const std::vector<Class>& dependents = entry.mapped().dependents;
    pending.insert(pending.end(), dependents.begin(), dependents.end());
    if (pending.empty()) {
      break;
    }
    cls = pending.back();
  }
  initialization.finished.notify_all();
}

// Rule 19. `superclass` is the one that the class had when its initialization was asked for.
void finish(Class cls, Class superclass) {
  auto& unfinished = global<Initialization>().unfinished;
  if (const auto awaited = unfinished.find(superclass); awaited != unfinished.end()) {
    awaited->second.dependents.push_back(cls);
  } else {
    mark_initialized(cls);
  }
}

void send_initialize(Class cls, Lock& lock) {
  const Unlocked unlocked(lock);
  reinterpret_cast<void (*)(Class, SEL)>(objc_msgSend)(cls, builtin_selectors().initialize);
}

void initialize_one(Class cls, Class superclass, Lock& lock) {
  if (!needs_initializing(cls)) {
    return;
  }
  if (Class original = original_of(cls); original != cls) {
    initialize(original, lock); // A shared metaclass means a shared +initialize.
    state_of(cls).initialized = state_of(original).initialized;
    return;
  }
  Initialization& initialization = global<Initialization>();
  const std::thread::id self = std::this_thread::get_id();
  const auto [entry, is_first] = initialization.unfinished.try_emplace(cls, Unfinished{self, {}});
  if (!is_first) {
    if (entry->second.thread != self) {
      initialization.finished.wait(lock, [cls] { return !needs_initializing(cls); });
    }
    return;
  }
  try {
    send_initialize(cls, lock);
  } catch (...) {
    finish(cls, superclass); // Rule 20.
    throw;
  }
  finish(cls, superclass);
}

} // namespace

void initialize(Class cls, Lock& lock) {
  // The whole chain is read before any +initialize runs, since one may change superclasses.
  std::vector<Class> chain{cls};
  CycleGuard guard;
  while (needs_initializing(chain.back()->superclass)) {
    guard.count_step();
    chain.push_back(chain.back()->superclass);
  }
  for (Class superclass = chain.back()->superclass; !chain.empty(); chain.pop_back()) {
    initialize_one(chain.back(), superclass, lock);
    superclass = chain.back();
  }
}

void forget_initialization(Class cls) {
  auto& unfinished = global<Initialization>().unfinished;
  const auto forgotten = unfinished.extract(cls);
  if (!forgotten) {
    return;
  }
  // Its dependents go on waiting, for the class that it was waiting for.
  const std::vector<Class>& orphans = forgotten.mapped().dependents;
  for (auto& entry : unfinished) {
    std::vector<Class>& dependents = entry.second.dependents;
    if (std::erase(dependents, cls) != 0) {
      dependents.insert(dependents.end(), orphans.begin(), orphans.end());
    }
  }
}

void reset_initialization() {
  auto& unfinished = global<Initialization>().unfinished;
  unfinished = std::unordered_map<Class, Unfinished>();
}

} // namespace sendcheck::runtime
