// Giving a class its state, and taking it away. Everything here requires the runtime lock.
#pragma once

#include "class_table.h"

namespace sendcheck::runtime {

void realize_with_superclasses(Class cls);

// Realizes the pair of a class or metaclass, and its superclasses (rule 10). Sends no message.
// Aborts if the class is unknown.
inline ClassState& realize(Class cls) {
  if (!is_known_and_realized(cls)) {
    realize_with_superclasses(cls);
  }
  return state_of(cls);
}

inline bool can_be_superclass(Class cls) {
  return !is_under_construction(realize(cls).self) && !is_metaclass(cls);
}

// Rule 17: the +initialize of a root class that has none of its own.
void empty_initialize();

// Hands an empty state to a class, and to its metaclass unless that has one, as a duplicate's
// does. The superclasses must be realized.
void install_state(Class cls, PairState& pair);

// Frees what the runtime allocated for a pair, and touches no other class.
void destroy_pair(Class cls);

} // namespace sendcheck::runtime
