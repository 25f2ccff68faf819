// A signature as it is written in a scenario, and as a runtime is told of it.
#pragma once

#include "scenario/scanner.h"

namespace sendcheck::scenario {

/// The types of a method whose selector has no signature.
constexpr const char* default_encoding = "Q24@0:8:16";

/// RESULT ( ARGUMENT... )
CallShape read_shape(Scanner& in);
std::string print(const CallShape& shape);

/// As a compiler encodes the method, or the block that serves as one, with offsets.
std::string method_encoding(const CallShape& shape);
std::string block_encoding(const CallShape& shape);

} // namespace sendcheck::scenario
