#pragma once

#include <objc/sendcheck.h>

#include <vector>

namespace sendcheck::runtime {

// The image of every executable and library in the process that links image/registration.c.
// Each comes after the libraries that it needs, and those are in link order.
std::vector<const sendcheck_image*> linked_images();

} // namespace sendcheck::runtime
