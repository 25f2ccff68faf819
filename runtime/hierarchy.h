// The tree of realized classes, which flushes walk. A root metaclass is a child of its root class.
// Everything here requires the runtime lock and realized classes.
#pragma once

#include <objc/objc.h>

namespace sendcheck::runtime {

// Enters a class among the children of its superclass, if it has one.
void link_to_superclass(Class cls);

// Moves a linked class under `superclass`, which may be null. Flushes nothing.
void relink(Class cls, Class superclass);

// The class after `cls` in a preorder walk of the subtree of `top`, or null at the end.
Class next_in_subtree(Class top, Class cls);

} // namespace sendcheck::runtime
