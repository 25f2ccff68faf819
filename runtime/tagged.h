// Tagged pointers: objects whose bits are their value, and whose class is in a table.
#pragma once

#include "base.h"

#include <objc/objc-internal.h>

namespace sendcheck::runtime {

// Nil if no class is registered for its tag.
Class class_of_tagged(id object);

inline Class class_of(id object) {
  if (_objc_isTaggedPointerOrNil(object)) [[unlikely]] {
    return object != nullptr ? class_of_tagged(object) : nullptr;
  }
  return load_acquire(object->isa);
}

void reset_tags();

} // namespace sendcheck::runtime
