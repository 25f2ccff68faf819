#include "slots.h"

#include "class_table.h"
#include "hierarchy.h"
#include "lookup.h"

#include <map>
#include <unordered_map>

namespace sendcheck::runtime {

static_assert(offsetof(MovedSlot, no_name) == METHOD_NAME &&
              offsetof(MovedSlot, imp) == METHOD_IMP);
static_assert(offsetof(objc_selector, has_moved_method) == SELECTOR_HAS_MOVED_METHOD);

namespace {

struct MovedMethod {
  Slot current = nullptr;
  // A send may hold any of them for ever. One for each IMP keeps their number bounded.
  std::map<IMP, MovedSlot> slots;
};

struct MovedMethods {
  std::unordered_map<const MethodEntry*, MovedMethod> all;
};

// A class that sends may have been in has changed its superclass.
constinit bool all_are_contested = false;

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

void redirect(Class cls, SEL selector, Slot from, Slot to) {
  const ConstantCache* constant = state_of(cls).cache.constant();
  const Table table = constant != nullptr ? constant->table : table_of(cls);
  if (Bucket& bucket = probe(table, selector); bucket.slot == from) {
    if (constant != nullptr) {
      Tables::set_writable(table, true);
    }
    store_release(bucket.slot, to);
    if (constant != nullptr) {
      Tables::set_writable(table, false);
    }
  }
}

} // namespace

IMP sendcheck_imp_of(const MethodEntry* method) {
  if (!load_acquire(name_of(*method)->has_moved_method)) {
    return load_acquire(method->imp);
  }
  const Lock lock(runtime_lock);
  return *moved_slot_of(*method);
}

Slot moved_slot_of(const MethodEntry& method) {
  const auto& moved = global<MovedMethods>().all;
  const auto found = moved.find(&method);
  return found != moved.end() ? found->second.current : &method.imp;
}

void change_imp(MethodEntry& method, IMP imp) {
  SEL selector = name_of(method);
  if (!selector->is_contested && !all_are_contested) {
    store_release(method.imp, imp);
    return;
  }
  const Slot old_slot = slot_of(method);
  MovedMethod& moved = global<MovedMethods>().all[&method];
  moved.current = &moved.slots.try_emplace(imp, MovedSlot{nullptr, &method, imp}).first->second.imp;
  store_release(selector->has_moved_method, true);
  const Slot new_slot = slot_of(method);
  for (Class cls : realized_classes()) {
    redirect(cls, selector, old_slot, new_slot);
    redirect(cls->isa, selector, old_slot, new_slot);
  }
}

void note_new_methods(Class cls, std::span<const SEL> names) {
  if (all_are_contested || !has_had_sends(cls)) {
    return;
  }
  for (SEL selector : names) {
    if (!selector->is_contested && search_hierarchy(cls, selector) != &sendcheck_forward_slot) {
      selector->is_contested = true;
    }
  }
}

void note_new_superclass(Class cls) {
  all_are_contested = all_are_contested || has_had_sends(cls);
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
  all_are_contested = false;
}

} // namespace sendcheck::runtime
