// What must hold of a class's cache, read through the layout of runtime/asm/offsets.h.
#pragma once

#include "props/properties/runtime_api.h"
#include "props/properties/trial.h"

namespace sendcheck::props {

/// Selectors are numbered by address. The class implements two in three.
constexpr std::size_t cache_selector_count = 256;

/// The selector to send, or nothing for a flush.
using CacheStep = std::optional<std::size_t>;
using CacheSteps = std::vector<CacheStep>;

/// The hard cases that a run has met. Without them the invariants would hold trivially.
struct CacheCoverage {
  bool collision = false;
  bool wrap_around = false;
  bool growth_with_entries = false;
  bool refill_after_flush = false;
};

std::string describe(const CacheSteps& steps);
Judgement keeps_cache_invariants(const RuntimeApi& runtime, const CacheSteps& steps,
                                 CacheCoverage& coverage);

} // namespace sendcheck::props
