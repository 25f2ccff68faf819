// The edge counters of libraries that were built with -fsanitize=fuzzer-no-link.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sendcheck::fuzz {

/// One range for each instrumented library.
using TargetCounters = std::vector<std::span<std::uint8_t>>;

/// While lines are being counted, a fork calls this before it ends, perhaps in a signal handler.
inline void (*save_line_counts)() = nullptr;

/// Searches the libraries that are loaded now. Needs libelf, so it is not part of the engine.
TargetCounters find_target_counters();

} // namespace sendcheck::fuzz
