#include "slots.h"

#include "class_table.h"
#include "hierarchy.h"
#include "lookup.h"

#include <forward_list>
#include <unordered_map>
#include <utility>

namespace sendcheck::runtime {

static_assert(offsetof(MovedSlot, no_name) == METHOD_NAME &&
              offsetof(MovedSlot, imp) == METHOD_IMP);

namespace {

struct MovedMethod {
  std::forward_list<MovedSlot> slots; // The current one first. A send may hold any for ever.
  std::uint64_t moved_at = 0;         // What `contests` gave then.
};

struct MovedMethods {
  std::unordered_map<const MethodEntry*, MovedMethod> all;
};

// How often a class that sends may have been in has changed its superclass.
constinit std::uint64_t reparents = 0;

// Grows whenever a method of this name may have been taken from under a send.
std::uint64_t contests(SEL selector) {
  return reparents + selector->overrides;
}

bool has_had_sends(Class top) {
  for (Class cls = top; cls != nullptr; cls = next_in_subtree(top, cls)) {
    // By way of the metaclass, since a duplicate is initialized with its original.
    const PairState& pair = pair_of(state_of(cls).instance_side->isa);
    if (pair.initialized || pair.initializer != nullptr) {
      return true;
    }
  }
  return false;
}

} // namespace

IMP sendcheck_imp_of(const MethodEntry* method) {
  if (IMP imp = load_acquire(method->imp); !is_vacated(imp)) {
    return imp;
  }
  const Lock lock(runtime_lock);
  return *moved_slot_of(*method);
}

Slot moved_slot_of(const MethodEntry& method) {
  return &global<MovedMethods>().all.at(&method).slots.front().imp;
}

void change_imp(MethodEntry& method, IMP imp) {
  const std::uint64_t now = contests(name_of(method));
  if (now == 0) {
    store_release(method.imp, imp);
    return;
  }
  MovedMethod& moved = global<MovedMethods>().all[&method];
  IMP& slot = moved.slots.empty() ? method.imp : moved.slots.front().imp;
  if (std::exchange(moved.moved_at, now) == now) {
    store_release(slot, imp);
    return;
  }
  moved.slots.push_front({nullptr, &method, imp});
  store_release(slot, sendcheck_flushed_slot);
}

void note_new_methods(Class cls, std::span<const SEL> names) {
  if (!has_had_sends(cls)) {
    return;
  }
  for (SEL selector : names) {
    selector->overrides += search_hierarchy(cls, selector) != &sendcheck_forward_slot ? 1 : 0;
  }
}

void note_new_superclass(Class cls) {
  reparents += has_had_sends(cls) ? 1 : 0;
}

void forget_slots(Class cls) {
  if (auto& moved = global<MovedMethods>().all; !moved.empty()) {
    for (const MethodEntry* method : state_of(cls).methods.all()) {
      moved.erase(method);
    }
  }
}

void reset_slots() {
  global<MovedMethods>() = MovedMethods();
  reparents = 0;
}

} // namespace sendcheck::runtime
