#pragma once

#include <objc/runtime.h>

#include <string>

namespace sendcheck::runtime {

// As property_getAttributes gives it. An attribute without a value is left out.
std::string attribute_text(const objc_property_attribute_t* attributes, unsigned count);

} // namespace sendcheck::runtime
