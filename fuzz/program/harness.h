#pragma once

#include <string_view>

namespace sendcheck::fuzz::objc {

/// The files of harness/, joined. Every program starts with them.
std::string_view harness_text();

} // namespace sendcheck::fuzz::objc
