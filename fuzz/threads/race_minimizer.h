#pragma once

#include "fuzz/isolation.h"
#include "fuzz/minimize/minimizer.h"

namespace sendcheck::fuzz {

/// The scenario's steps on one thread, in an order in which they fail too, if there is one.
std::optional<scenario::Scenario> without_threads(const scenario::Scenario& failing,
                                                  Isolation& isolation);

/// Shrinks a concurrent scenario, and gives each stop the number at which the result fails.
/// `executed` is called for each candidate.
Minimized minimize_race(const scenario::Scenario& failing, const Verdict& verdict,
                        Isolation& isolation, const std::function<void()>& executed);

} // namespace sendcheck::fuzz
