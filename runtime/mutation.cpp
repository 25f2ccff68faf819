#include "mutation.h"

#include "class.h"
#include "hierarchy.h"
#include "realize.h"
#include "slots.h"

namespace sendcheck::runtime {
namespace {

// The helpers require the runtime lock.

void add_new_method(Class cls, SEL selector, IMP imp, const char* types) {
  note_new_methods(cls, {&selector, 1});
  state_of(cls).methods.add(selector, imp, types);
  flush_for_new_methods(cls, {&selector, 1});
}

// Caches follow without a flush. A nil IMP changes nothing (rule 34).
IMP swap_in(MethodEntry& method, IMP imp) {
  IMP old_imp = *slot_of(method);
  change_imp(method, imp != nullptr ? imp : old_imp);
  return imp != nullptr ? old_imp : nullptr;
}

void flush_both_sides(Class cls) {
  flush_subtree(cls);
  flush_subtree(cls->isa);
}

} // namespace

bool add_method(Class cls, SEL selector, IMP imp, const char* types) {
  const Lock lock(runtime_lock);
  if (const MethodEntry* existing = realize(cls).methods.find(selector)) {
    return *slot_of(*existing) == nullptr; // Rule 35.
  }
  add_new_method(cls, selector, imp, types);
  return true;
}

IMP replace_method(Class cls, SEL selector, IMP imp, const char* types) {
  const Lock lock(runtime_lock);
  if (MethodEntry* existing = realize(cls).methods.find(selector)) {
    return swap_in(*existing, imp);
  }
  add_new_method(cls, selector, imp, types);
  return nullptr;
}

IMP set_implementation(MethodEntry& method, IMP imp) {
  const Lock lock(runtime_lock);
  return swap_in(method, imp);
}

void exchange_implementations(MethodEntry& first, MethodEntry& second) {
  const Lock lock(runtime_lock);
  IMP first_imp = *slot_of(first);
  change_imp(first, *slot_of(second));
  change_imp(second, first_imp);
}

Class set_superclass(Class cls, Class superclass) {
  const Lock lock(runtime_lock);
  note_new_superclass(realize(cls).self);
  realize(superclass);
  Class old_superclass = cls->superclass;
  relink(cls, superclass);
  relink(cls->isa, superclass->isa);
  flush_both_sides(cls);
  return old_superclass;
}

void flush_class(Class cls) {
  const Lock lock(runtime_lock);
  if (realize(cls).instance_side == cls) {
    flush_both_sides(cls);
  } else {
    flush_subtree(cls);
  }
}

std::vector<SEL> add_methods(Class cls, std::span<const MethodEntry> methods, bool replaces) {
  const Lock lock(runtime_lock);
  MethodLists& lists = realize(cls).methods;
  std::vector<SEL> present, names;
  std::vector<MethodEntry> absent;
  for (const MethodEntry& method : methods) {
    if (MethodEntry* existing = lists.find(name_of(method))) {
      present.push_back(name_of(method));
      if (replaces) {
        swap_in(*existing, method.imp);
      }
    } else {
      names.push_back(name_of(method));
      absent.push_back(method);
    }
  }
  if (!names.empty()) {
    note_new_methods(cls, names);
    // Last first: they act as one list, in which the earliest duplicate wins (rule 5).
    for (; !absent.empty(); absent.pop_back()) {
      lists.add(name_of(absent.back()), absent.back().imp, absent.back().types);
    }
    flush_for_new_methods(cls, names);
  }
  return present;
}

} // namespace sendcheck::runtime
