// What the runtime keeps about objects in tables of its own.
#pragma once

#include <objc/objc.h>

namespace sendcheck::runtime {

// For an object that is being destroyed.
void release_associations(id object);
void clear_weak_references(id object);

// For the child of a fork, with every lock held: frees each @synchronized of another thread.
void abandon_other_monitors();

} // namespace sendcheck::runtime
