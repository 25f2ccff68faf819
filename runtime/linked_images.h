#pragma once

#include <objc/sendcheck.h>

#include <span>
#include <vector>

namespace sendcheck::runtime {

// The image of every executable and library in the process that links image/registration.c.
// Each comes after the libraries that it needs, and those are in link order.
std::vector<const sendcheck_image*> linked_images();

// From the first to the last byte of the executable or library that holds the address. Else empty.
std::span<const char> extent_of_file_at(const void* address);

} // namespace sendcheck::runtime
