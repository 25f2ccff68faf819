#pragma once

#include <objc/objc.h>

namespace sendcheck::runtime {

// After a copy of the bytes: retains the strong ivars, and registers the weak ones.
void adopt_copied_ivars(id copy, id original);

} // namespace sendcheck::runtime
