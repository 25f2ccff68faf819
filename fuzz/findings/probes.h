// A defect that leaves the classes wrong can surface in any later step that reads them. A probe is
// a variation of a minimal scenario that shows such a defect directly, if it is there.
#pragma once

#include "fuzz/findings/form.h"

namespace sendcheck::fuzz {

struct Probe {
  scenario::Scenario scenario;
  bool must_fail_last; ///< Only a departure in its last step counts.
  /// Whether a defect of this form, shown by the probe, would explain the failure.
  std::function<bool(const Form&)> admits;
};

/// A root's metaclass inherits from the root (rule 2), so it can play the part of a class in
/// between. This gives that part to a real class: the root's instance methods move to a new root
/// above it, and class methods become instance methods.
scenario::Scenario with_root_unfolded(scenario::Scenario scenario);

/// `start` is the departure that was minimized.
std::vector<Probe> probes_for(const Failure& minimal, const Departure& start,
                              const reference::Profile& profile);

/// The scenario with `responds` in place of each send before that step. Either can fill a cache.
scenario::Scenario with_questions_before(scenario::Scenario scenario, std::size_t step);

} // namespace sendcheck::fuzz
