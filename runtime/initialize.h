// +initialize (rules 15 to 21). Everything here requires the runtime lock.
#pragma once

#include "base.h"

#include <objc/objc.h>

namespace sendcheck::runtime {

// Returns once this thread may message the realized class `cls`: it is initialized, or this
// thread is initializing it. Releases the lock while it sends or waits.
void initialize(Class cls, Lock& lock);

// Drops a class that is about to be freed from the bookkeeping.
void forget_initialization(Class cls);

// For the child of a fork. Waiting for a +initialize of another thread would never end there.
void abandon_other_initializers();

void reset_initialization();

} // namespace sendcheck::runtime
