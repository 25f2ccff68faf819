// Giving a class its ClassState, and taking it away. Everything here requires the runtime lock.
#pragma once

#include "class.h"

namespace sendcheck::runtime {

// Realizes the pair of a class or metaclass, and its superclasses (rule 10). Sends no message.
// Aborts if the class is unknown.
ClassState& realize(Class cls);

// Give a class, or both sides of a pair, an empty state. The superclasses must be realized.
ClassState& create_state(Class cls, Class instance_side);
void create_pair_state(Class cls);

// Frees what the runtime allocated for one side of a pair, and touches no other class.
void destroy_class(Class cls);

} // namespace sendcheck::runtime
