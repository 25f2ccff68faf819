#include "lookup.h"

#include "class.h"
#include "class_table.h"
#include "initialize.h"
#include "message_log.h"
#include "realize.h"
#include "resolver.h"

namespace sendcheck::runtime {
namespace {

// Besides the public flags: a remembered miss does not count.
constexpr unsigned resolves_again = 1U << 31;

Slot lookup_through_cache(Class cls, SEL selector, unsigned flags);

Slot lookup_past_cache(Class cls, SEL selector, unsigned flags) {
  Lock lock(runtime_lock);
  const ClassState& state = realize(cls);
  if ((flags & SENDCHECK_LOOKUP_INITIALIZE) != 0 && !state.initialized) {
    initialize(state.instance_side, lock);
  }
  if (const ConstantCache* constant = state.cache.constant();
      constant != nullptr && (flags & resolves_again) == 0 && constant->misses.contains(selector)) {
    return miss;
  }

  Slot slot = search_hierarchy(cls, selector);
  if (slot == miss && (flags & SENDCHECK_LOOKUP_RESOLVER) != 0) {
    Class instance_side = state.instance_side;
    lock.unlock();
    run_resolvers(cls, instance_side, selector);
    return lookup_through_cache(cls, selector, flags & ~unsigned{SENDCHECK_LOOKUP_RESOLVER});
  }

  // An entry stored any earlier would let other threads overtake +initialize (rule 21). The lock
  // is held from the last search to the store, so no flush can come between.
  if ((flags & SENDCHECK_LOOKUP_NOCACHE) != 0 || !state.initialized) {
    return slot;
  }
  if (message_logging_is_on && slot != miss) {
    if (!log_message(cls, selector, lock)) {
      return slot;
    }
    slot = search_hierarchy(cls, selector);
  }
  cache_store(cls, selector, slot);
  return slot;
}

Slot lookup_through_cache(Class cls, SEL selector, unsigned flags) {
  Slot cached = sendcheck_cache_find(cls, selector);
  return cached != nullptr && !is_vacated(load_acquire(*cached))
             ? cached
             : lookup_past_cache(cls, selector, flags);
}

} // namespace

// Any answer in a superclass's cache, a miss included, stands for the whole chain above it
// (rule 41).
Slot search_hierarchy(Class cls, SEL selector) {
  for (CycleGuard guard;; guard.count_step()) {
    const ClassState& state = state_of(cls);
    if (const ConstantCache* constant = state.cache.constant()) {
      if (const Bucket& bucket = probe(constant->table, selector); bucket.selector != nullptr) {
        return current_slot(bucket.slot);
      }
      cls = constant->fallback;
    } else if (const MethodEntry* method = state.methods.find(selector)) {
      return slot_of(*method);
    } else {
      cls = cls->superclass;
    }
    if (cls == nullptr) {
      return miss;
    }
    if (Slot cached = sendcheck_cache_find(cls, selector)) {
      return current_slot(cached);
    }
  }
}

IMP lookup_imp(Class cls, SEL selector, unsigned flags) {
  Slot slot = lookup_through_cache(cls, selector, flags & ~resolves_again);
  if (IMP imp = load_acquire(*slot); !is_vacated(imp)) {
    // The slot tells a miss from a method whose IMP is _objc_msgForward (rule 28).
    return slot == miss && (flags & SENDCHECK_LOOKUP_NIL) != 0 ? nullptr : imp;
  }
  return lookup_imp(cls, selector, flags);
}

MethodEntry* lookup_cached_method(Class cls, SEL selector) {
  return method_of(lookup_through_cache(cls, selector, 0));
}

MethodEntry* lookup_method(Class cls, SEL selector, unsigned flags) {
  return method_of(lookup_past_cache(cls, selector, flags | resolves_again));
}

IMP sendcheck_lookup_for_send(Class cls, SEL selector) {
  constexpr unsigned flags = SENDCHECK_LOOKUP_INITIALIZE | SENDCHECK_LOOKUP_RESOLVER;
  IMP imp = load_acquire(*lookup_past_cache(cls, selector, flags));
  return is_vacated(imp) ? lookup_imp(cls, selector, flags) : imp;
}

} // namespace sendcheck::runtime
