#include "initialize.h"

#include "class_table.h"
#include "hooks.h"
#include "lookup.h"
#include "realize.h"
#include "selector.h"

#include <condition_variable>
#include <forward_list>
#include <thread>
#include <vector>

namespace sendcheck::runtime {

// A +initialize that is running. It lives in the frame that sent it.
struct Initializer {
  std::thread::id thread;
  std::vector<Class> dependents; // Their +initialize has returned; they finish with this one.
  Class cls;
};

namespace {

struct Initialization {
  std::condition_variable finished;
  std::vector<Initializer*> running;
  // Copies of those whose threads a fork has left behind. They belong to no thread.
  std::forward_list<Initializer> interrupted;
};

bool needs_initializing(Class cls) {
  return cls != nullptr && !state_of(cls).initialized;
}

// Rule 19: the class counts as initialized now, or else when `awaited` ends.
void finish_one(Class cls, Initializer* awaited) {
  PairState& pair = pair_of(cls);
  pair.initializer = awaited;
  pair.initialized = pair.meta.initialized = awaited == nullptr;
  if (awaited != nullptr) {
    awaited->dependents.push_back(cls);
  }
}

void finish(Class cls, Initializer* awaited) {
  std::erase(global<Initialization>().running, pair_of(cls).initializer);
  for (Class dependent : pair_of(cls).initializer->dependents) {
    finish_one(dependent, awaited);
  }
  finish_one(cls, awaited);
  global<Initialization>().finished.notify_all();
}

// No one can tell how far it had come, so only one that does nothing can be taken as done.
void finish_interrupted(Class cls) {
  if (*search_hierarchy(cls->isa, builtin_selectors().initialize) != empty_initialize) {
    fatal("+[%s initialize] may have been in progress in another thread when fork() was called. "
          "The child can neither finish it nor do without it",
          name_of(cls));
  }
  finish(cls, nullptr);
}

void send_initialize(Class cls, Lock& lock) {
  announce_initialization(cls, lock);
  SEL selector = builtin_selectors().initialize;
  // The send would miss and store nothing. All else that it can do is to resolve, or to initialize
  // a superclass that another +initialize has put in.
  MethodEntry* method = method_of(search_hierarchy(cls->isa, selector));
  const bool is_plain = method != nullptr && !needs_initializing(cls->superclass);
  const Unlocked unlocked(lock);
  if (is_plain) {
    reinterpret_cast<void (*)(Class, MethodEntry*)>(method_invoke)(cls, method);
  } else {
    reinterpret_cast<void (*)(Class, SEL)>(objc_msgSend)(cls, selector);
  }
}

// `superclass` is the one that the class had when its initialization was asked for.
void initialize_one(Class cls, Class superclass, Lock& lock) {
  if (!needs_initializing(cls)) {
    return;
  }
  if (Class original = original_of(cls); original != cls) {
    initialize(original, lock); // A shared metaclass means a shared +initialize.
    state_of(cls).initialized = state_of(original).initialized;
    return;
  }
  Initializer own{std::this_thread::get_id(), {}, cls};
  if (const Initializer* earlier = pair_of(cls).initializer) {
    if (earlier->thread == std::thread::id()) {
      finish_interrupted(earlier->cls);
    } else if (earlier->thread != own.thread) {
      global<Initialization>().finished.wait(lock, [cls] { return !needs_initializing(cls); });
    }
    return;
  }
  // If there is one, it is further up this thread's stack.
  Initializer* const awaited = superclass ? pair_of(superclass).initializer : nullptr;
  pair_of(cls).initializer = global<Initialization>().running.emplace_back(&own);
  try {
    send_initialize(cls, lock);
  } catch (...) {
    finish(cls, awaited); // Rule 20.
    throw;
  }
  finish(cls, awaited);
}

} // namespace

void initialize(Class cls, Lock& lock) {
  // The whole chain is read before any +initialize runs, since one may change superclasses.
  std::vector<Class> ancestors;
  Class superclass = cls->superclass;
  for (CycleGuard guard; needs_initializing(superclass); guard.count_step()) {
    ancestors.push_back(superclass);
    superclass = superclass->superclass;
  }
  for (; !ancestors.empty(); ancestors.pop_back()) {
    initialize_one(ancestors.back(), superclass, lock);
    superclass = ancestors.back();
  }
  initialize_one(cls, superclass, lock);
}

void forget_initialization(Class cls) {
  if (Initializer* awaited = pair_of(cls).initializer) {
    std::erase(awaited->dependents, cls);
  }
}

void abandon_other_initializers() {
  auto& [finished, running, interrupted] = global<Initialization>();
  std::construct_at(&finished); // It may count waiters that are gone.
  for (Initializer*& each : running) {
    if (each->thread != std::this_thread::get_id()) {
      each = &interrupted.emplace_front(Initializer{{}, each->dependents, each->cls});
      pair_of(each->cls).initializer = each;
      for (Class dependent : each->dependents) {
        pair_of(dependent).initializer = each;
      }
    }
  }
}

void reset_initialization() {
  global<Initialization>().running.clear();
  global<Initialization>().interrupted.clear();
}

} // namespace sendcheck::runtime
