// Coverage as the model sees it. Assembly and foreign libraries give libFuzzer no coverage, and
// edges say nothing of depth or of how two classes are related, so the model supplies counters.
#pragma once

#include "reference/model/observer.h"
#include "reference/rules/rules.h"

#include <memory>
#include <span>

namespace sendcheck::fuzz {

constexpr std::size_t feature_count = std::size_t{1} << 15;

/// How often runs got to the situations that matter. Plain numbers, so it can be shared memory.
struct Reach {
  std::uint64_t sends = 0;
  std::uint64_t resolver_due = 0;        ///< Misses that had to resolve,
  std::uint64_t resolver_remembered = 0; ///< that must not,
  std::uint64_t resolver_open = 0;       ///< and that could go either way.
  std::uint64_t changes_in_initialize = 0;
  std::uint64_t changes_in_resolver = 0;
  std::uint64_t deepest_lookup = 0; ///< In superclass hops.
  std::uint64_t longest_duplicate_run = 0;
  std::uint64_t most_selectors_cached = 0;                        ///< In one class.
  std::array<std::uint64_t, reference::last_rule + 1> rules = {}; ///< Scenarios, by number.

  void merge(const Reach& other);
};

/// An observer for one prediction. `counters` has `feature_count` bytes, and `reach` is new.
/// It is complete once the observer has gone.
std::unique_ptr<reference::Observer> observe_features(std::span<std::uint8_t> counters,
                                                      Reach& reach);

} // namespace sendcheck::fuzz
