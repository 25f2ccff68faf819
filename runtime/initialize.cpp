#include "initialize.h"

#include "class_table.h"
#include "lookup.h"
#include "selector.h"

#include <condition_variable>
#include <thread>
#include <vector>

namespace sendcheck::runtime {

// A +initialize that is running. It lives in the frame that sent it.
struct Initializer {
  std::thread::id thread;
  std::vector<Class> dependents; // Their +initialize has returned; they finish with this one.
};

namespace {

struct Initialization {
  std::condition_variable finished;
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
  for (Class dependent : pair_of(cls).initializer->dependents) {
    finish_one(dependent, awaited);
  }
  finish_one(cls, awaited);
  global<Initialization>().finished.notify_all();
}

void send_initialize(Class cls, Lock& lock) {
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
  Initializer own{std::this_thread::get_id(), {}};
  if (const Initializer* earlier = pair_of(cls).initializer) {
    if (earlier->thread != own.thread) {
      global<Initialization>().finished.wait(lock, [cls] { return !needs_initializing(cls); });
    }
    return;
  }
  // If there is one, it is further up this thread's stack.
  Initializer* const awaited = superclass ? pair_of(superclass).initializer : nullptr;
  pair_of(cls).initializer = &own;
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

} // namespace sendcheck::runtime
