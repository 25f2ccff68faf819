// Call stacks as text, with no address or folder, so that they can be compared and pasted.
#pragma once

#include "fuzz/symbols/source_map.h"

#include <span>

namespace sendcheck::fuzz {

/// Whether the address is in a library other than those of C, C++ and the sanitizers.
bool is_runtime_code(std::uintptr_t address);

/// An indented line for each call, innermost first. sendcheck's own calls are folded.
std::string print_backtrace(std::span<const std::uintptr_t> frames, SourceMap& sources);

/// The same text, with the bare addresses of each stack in a sanitizer's report turned into calls.
std::string annotate_report(std::string_view report, SourceMap& sources);

} // namespace sendcheck::fuzz
