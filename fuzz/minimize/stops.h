#pragma once

#include "fuzz/minimize/minimizer.h"
#include "fuzz/engine/runner.h"

namespace sendcheck::fuzz {

/// A concurrent scenario's steps on one thread. Each keeps its index there as its position's line.
/// The first is in written order, and the others put a stopped step after each that overtakes it.
std::vector<scenario::Scenario> serial_orders(const scenario::Scenario& concurrent,
                                              const reference::Profile& profile);

/// Whether a candidate's failure is still the one that is being minimized.
using SameRace = std::function<bool(const scenario::Scenario&, const Verdict&)>;

/// Shrinks a concurrent scenario, and gives each stop the number at which the result fails.
Minimized minimize_race(const scenario::Scenario& failing, const Verdict& verdict, Runner& runner,
                        const SameRace& is_same);

} // namespace sendcheck::fuzz
