// Shrinks the class graph of a failing scenario while it keeps failing in the same way.
#pragma once

#include "fuzz/engine/runner.h"

#include <functional>

namespace sendcheck::fuzz {

/// Runs a scenario that has no undefined step. Each call counts as one execution.
using Check = std::function<Verdict(const scenario::Scenario&)>;

struct Minimized {
  scenario::Scenario scenario; ///< Canonically named, with the model's outcome on the failing step.
  Verdict verdict;
  std::size_t executions = 0;
};

/// Asked of each scenario that the search moves to. It ends the search by saying yes.
using Enough = std::function<bool(const scenario::Scenario&, const Verdict&)>;

struct Goal {
  /// Otherwise each failure that the check reports is taken for the same one.
  bool keeps_symptom = true;
  Enough enough = {};
};

/// `verdict` is the failure of `failing`.
Minimized minimize(const scenario::Scenario& failing, const Verdict& verdict,
                   const reference::Profile& profile, const Check& check, const Goal& goal = {});

/// A concurrent scenario's steps on one thread. Each keeps its index there as its position's line.
/// The first is in written order, and the others put a stopped step after each that overtakes it.
std::vector<scenario::Scenario> serial_orders(const scenario::Scenario& concurrent,
                                              const reference::Profile& profile);

/// The scenario with `stop any` as its only stop, on each step of the block after its first stop.
std::vector<scenario::Scenario> with_later_stops(const scenario::Scenario& scheduled);

/// Whether a candidate's failure is still the one that is being minimized.
using SameRace = std::function<bool(const scenario::Scenario&, const Verdict&)>;

/// For minimize_race(): a scenario with `preempt`. The result has the fewest preemptions.
Minimized minimize_preempted(const scenario::Scenario& failing, const Verdict& verdict,
                             Runner& runner, const SameRace& is_same);

/// Shrinks a concurrent scenario, and gives each stop the number at which the result fails.
Minimized minimize_race(const scenario::Scenario& failing, const Verdict& verdict, Runner& runner,
                        const SameRace& is_same);

} // namespace sendcheck::fuzz
