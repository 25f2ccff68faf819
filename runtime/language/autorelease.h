#pragma once

#include <objc/sendcheck.h>

namespace sendcheck::runtime {

// Releases the object when this thread's innermost pool is popped, or when the thread ends.
void add_to_pool(id object);

} // namespace sendcheck::runtime
