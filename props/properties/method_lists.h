// What must hold of one method list: how it is sorted, and how it is searched.
#pragma once

#include "props/properties/runtime_api.h"
#include "props/properties/trial.h"

namespace sendcheck::props {

struct KeyRun {
  std::uint64_t key;
  std::size_t length;
};
/// A sorted list, as runs of equal keys.
using KeyRuns = std::vector<KeyRun>;

std::string describe(const KeyRuns& runs);
Judgement finds_first_occurrence(const RuntimeApi& runtime, const KeyRuns& runs);
Judgement misses_absent_keys(const RuntimeApi& runtime, const KeyRuns& runs);
/// A read out of bounds crashes.
Judgement reads_in_bounds(const RuntimeApi& runtime, const KeyRuns& runs);

struct WrittenList {
  std::vector<std::size_t> selectors; ///< Each entry's selector, numbered by address.
  RootClass::Placement placement;
};

std::string describe(const WrittenList& list);
Judgement sorts_stably(const RuntimeApi& runtime, const WrittenList& list);

} // namespace sendcheck::props
