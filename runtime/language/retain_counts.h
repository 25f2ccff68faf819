// Retain counts lie beside the objects, as NSObject has room for nothing but its isa.
#pragma once

#include <objc/objc.h>

#include <cstddef>

namespace sendcheck::runtime {

void add_retain(id object);

// False if the caller held the last reference.
bool drop_retain(id object);

std::size_t retain_count(id object);
void forget_retains(id object);

} // namespace sendcheck::runtime
