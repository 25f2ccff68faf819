// A program that makes threads take the turns of a failing run, as far as its own code can.
#pragma once

#include "fuzz/program/reproducer.h"

namespace sendcheck::fuzz::evidence {

/// Nothing unless it was built and run, and showed the race. It cannot, if the race needs a thread
/// to stop at a place inside the runtime from which no IMP is called.
std::optional<Reproducer> race_reproducer(const scenario::Scenario& scenario,
                                          const Verdict& verdict, const RuntimeChoice& runtime,
                                          const reference::Profile& profile);

} // namespace sendcheck::fuzz::evidence
