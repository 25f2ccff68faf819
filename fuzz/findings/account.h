// What became of each scenario of a run. Plain numbers, so that a job can share them.
#pragma once

#include "fuzz/findings/examiner.h"

namespace sendcheck::fuzz {

struct Account {
  std::uint64_t begun = 0;
  // Each scenario that was seen to its end counts in the first of these four that applies.
  std::uint64_t fresh = 0;   ///< It has a failure that nothing excuses.
  std::uint64_t old = 0;     ///< The baseline shares a failure.
  std::uint64_t excused = 0; ///< A known entry excuses a failure.
  std::uint64_t passed = 0;

  std::uint64_t lacking = 0; ///< Not begun, as the runtime lacks a step.
  std::uint64_t fixed = 0;   ///< Of those begun: the baseline departs where this build does not.
  std::uint64_t agreed = 0;  ///< Events in which runtime and model agreed.

  /// Whatever is left, so that no scenario can go missing.
  [[nodiscard]] std::uint64_t undecided() const { return begun - fresh - old - excused - passed; }
  /// Of the scenarios that were begun, from 0 to 1.
  [[nodiscard]] double share_of(std::uint64_t count) const {
    return begun == 0 ? 0 : static_cast<double>(count) / static_cast<double>(begun);
  }

  /// `by_entry` counts, for each known entry, the scenarios in which it was the first to excuse.
  void settle(const Examination& examination, std::span<std::uint64_t> by_entry);
  Account& operator+=(const Account& other);
};

} // namespace sendcheck::fuzz
