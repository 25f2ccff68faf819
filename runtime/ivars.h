// Instance variables. Everything here requires the runtime lock.
#pragma once

#include <objc/sendcheck.h>

namespace sendcheck::runtime {

// Moves the ivars of a class that is about to be realized past those of its superclass, which may
// have grown since the class was compiled.
void slide_ivars(Class cls);

} // namespace sendcheck::runtime
