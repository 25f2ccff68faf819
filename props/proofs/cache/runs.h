#pragma once

#include "props/proofs/cache/entries.h"

#include <optional>

namespace sendcheck::proofs {

/// Runs the entries' real code in the emulator, on small caches between guard pages, and describes
/// the first run that goes wrong. Uses neither the lifter nor the contract. Throws Undecided if
/// that run depends on something that the emulator lacks.
std::optional<std::string> find_failing_run(const Library& library, std::span<const Entry> entries);

} // namespace sendcheck::proofs
