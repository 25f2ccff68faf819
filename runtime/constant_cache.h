// A constant cache is built ahead of any send. It has the layout of every other cache, so the
// assembly does not know the difference; but each selector is in its home bucket, and the table is
// read-only. Everything here requires the runtime lock, and a class that has one.
#pragma once

#include "cache.h"

namespace sendcheck::runtime {

// Whether the cache holds the methods of `holder`, which is the class or one of its ancestors.
bool constant_cache_covers(Class cls, Class holder);

// Takes the place of a store: remembers a miss, follows a method that has moved, and lets readers
// see the table if they do not yet.
void store_beside_constant_cache(Class cls, SEL selector, Slot slot);

// Leaves an ordinary cache, which the caller must flush.
void drop_constant_cache(Class cls);

} // namespace sendcheck::runtime
