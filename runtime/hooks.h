// The functions that a program installs to hear from the runtime, or to answer for it.
#pragma once

#include "base.h"

#include <objc/objc.h>

namespace sendcheck::runtime {

// For a name that no class has. The caller must not hold the runtime lock.
Class ask_class_hook(const char* name);

// Comes just before +initialize. Releases the lock while a listener runs.
void announce_initialization(Class cls, Lock& lock);

void reset_hooks();

} // namespace sendcheck::runtime
