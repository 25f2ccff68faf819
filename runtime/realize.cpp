#include "realize.h"

#include "category.h"
#include "hierarchy.h"
#include "ivars.h"
#include "selector.h"

#include <cstdlib>

namespace sendcheck::runtime {
namespace {

void attach_base_methods(Class cls) {
  if (MethodList* methods = description_of(cls).methods) {
    state_of(cls).methods.attach(*methods);
  }
}

void install_side(Class side, ClassState& state, Class instance_side) {
  state.self = side;
  state.description = &description_of(side);
  state.instance_side = instance_side;
  store_release(side->data, reinterpret_cast<std::uintptr_t>(&state) + realized_tag);
  link_to_superclass(side);
}

// The record outlives the runtime's state: a later send must miss, and abort as unknown.
void unrealize(const ClassState& state) {
  *state.self = unrealized_record(state.self->isa, state.self->superclass, state.description);
}

void realize_compiled_pair(Class cls) {
  slide_ivars(cls);
  install_state(cls, *new PairState());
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

void empty_initialize() {}

void realize_with_superclasses(Class cls) {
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
}

void install_state(Class cls, PairState& pair) {
  constexpr int metaclass_version = 7;
  install_side(cls, pair, cls);
  if (!is_realized(cls->isa)) {
    pair.meta.version = metaclass_version;
    install_side(cls->isa, pair.meta, cls);
  }
  add_realized_pair(cls);
}

void destroy_pair(Class cls) {
  if (AllocatedPair* allocated = allocated_pair(cls)) {
    std::destroy_at(allocated);
    std::free(allocated);
    return;
  }
  const std::unique_ptr<PairState> pair(&pair_of(cls));
  unrealize(*pair);
  unrealize(pair->meta);
}

} // namespace sendcheck::runtime
