// What one scenario may hold. Input past a limit is refused; docs/scenarios.md lists them.
#pragma once

#include <cstddef>

namespace sendcheck::scenario::limits {

constexpr std::size_t file_bytes = std::size_t{128} << 20;
constexpr std::size_t name_bytes = 1024;
constexpr std::size_t steps = 4'000'000;
constexpr std::size_t entries = 4'000'000;
constexpr std::size_t classes = 500'000;
constexpr std::size_t selectors = 2'000'000;
constexpr std::size_t imps = 2'000'000;
constexpr std::size_t depth = 4'096;
constexpr std::size_t events = 16'000'000;
constexpr std::size_t arguments = 32;
constexpr std::size_t tagged_classes = 4;
constexpr std::size_t threads = 8;
constexpr std::size_t block_steps = 256;
constexpr std::size_t stop = 100'000;
constexpr std::size_t preemptions = 3; ///< Of one step, and of a schedule that is explored.

/// Entries of one top-level step that run their bodies. This is what makes every scenario end.
constexpr std::size_t bodies_per_step = 64;

} // namespace sendcheck::scenario::limits
