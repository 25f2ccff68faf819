// The slow path of dispatch. `flags` is a set of SENDCHECK_LOOKUP_ bits (rule 29). These take the
// runtime lock, and may run +initialize and resolvers, so the caller must not hold it.
#pragma once

#include "slots.h"

namespace sendcheck::runtime {

// Tries the start class's cache first. A miss is _objc_msgForward, or nil with the NIL flag.
IMP lookup_imp(Class cls, SEL selector, unsigned flags);

// Does not read the start class's cache, so a remembered miss is resolved again. Null on a miss.
MethodEntry* lookup_method(Class cls, SEL selector, unsigned flags);

// Tries the start class's cache first, and neither initializes nor resolves. Null on a miss.
MethodEntry* lookup_cached_method(Class cls, SEL selector);

// The exception: this needs the lock and a realized class, and runs nothing. The forward slot on a
// miss.
Slot search_hierarchy(Class cls, SEL selector);

// What the assembly calls after its own probe has missed.
extern "C" IMP sendcheck_lookup_for_send(Class cls, SEL selector);

} // namespace sendcheck::runtime
