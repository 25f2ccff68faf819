// Changes to methods and superclasses, each with the flush that it needs (rules 31 to 37).
// These take the runtime lock, and accept unrealized classes.
#pragma once

#include "method_list.h"

#include <span>

namespace sendcheck::runtime {

bool add_method(Class cls, SEL selector, IMP imp, const char* types);

// Returns the names that the class had already. With `replaces`, those get the new IMPs.
std::vector<SEL> add_methods(Class cls, std::span<const MethodEntry> methods, bool replaces);

// Both return the old IMP.
IMP replace_method(Class cls, SEL selector, IMP imp, const char* types);
IMP set_implementation(MethodEntry& method, IMP imp);

void exchange_implementations(MethodEntry& first, MethodEntry& second);

// Returns the old superclass.
Class set_superclass(Class cls, Class superclass);

// Flushes the subtree of a class, and that of its metaclass unless it is one itself.
void flush_class(Class cls);

} // namespace sendcheck::runtime
