#pragma once

#include <objc/objc.h>

namespace sendcheck::runtime {

// Offers a selector that missed in `cls` to the resolvers (rules 22 to 26). `instance_side` is the
// class of its pair. The caller must not hold the runtime lock.
void run_resolvers(Class cls, Class instance_side, SEL selector);

} // namespace sendcheck::runtime
