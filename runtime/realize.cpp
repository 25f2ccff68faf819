#include "realize.h"

#include "category.h"
#include "class_table.h"
#include "hierarchy.h"
#include "ivars.h"
#include "selector.h"

#include <cstdlib>

namespace sendcheck::runtime {
namespace {

void empty_initialize() {}

void attach_base_methods(Class cls) {
  if (MethodList* methods = description_of(cls).methods) {
    state_of(cls).methods.attach(*methods);
  }
}

void realize_compiled_pair(Class cls) {
  slide_ivars(cls);
  create_pair_state(cls);
  attach_base_methods(cls);
  attach_base_methods(cls->isa);

  // Rule 17. It comes before the categories so that theirs shadow it.
  MethodLists& class_methods = state_of(cls->isa).methods;
  SEL initialize = builtin_selectors().initialize;
  if (cls->superclass == nullptr && class_methods.find(initialize) == nullptr) {
    class_methods.add(initialize, empty_initialize, "");
  }
  attach_waiting_categories(cls);
}

} // namespace

ClassState& realize(Class cls) {
  std::vector<Class> unrealized;
  CycleGuard guard;
  for (Class ancestor = checked_instance_side(cls);
       ancestor != nullptr && !is_realized(ancestor);) {
    guard.count_step();
    unrealized.push_back(ancestor);
    ancestor = ancestor->superclass ? checked_instance_side(ancestor->superclass) : nullptr;
  }
  for (; !unrealized.empty(); unrealized.pop_back()) {
    realize_compiled_pair(unrealized.back());
  }
  return state_of(cls);
}

ClassState& create_state(Class cls, Class instance_side) {
  auto* state = new ClassState();
  state->description = &description_of(cls);
  state->instance_side = instance_side;
  store_release(cls->data, reinterpret_cast<std::uintptr_t>(state) + realized_tag);
  link_to_superclass(cls);
  return *state;
}

void create_pair_state(Class cls) {
  create_state(cls, cls);
  create_state(cls->isa, cls);
}

void destroy_class(Class cls) {
  if (!is_realized(cls)) {
    return;
  }
  const std::unique_ptr<ClassState> state(&state_of(cls));
  if (state->allocated) {
    std::free(cls);
  } else {
    // The record outlives the runtime's state: a later send must miss, and abort as unknown.
    *cls = unrealized_record(cls->isa, cls->superclass, state->description);
  }
}

} // namespace sendcheck::runtime
