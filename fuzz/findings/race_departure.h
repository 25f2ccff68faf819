#pragma once

#include "fuzz/findings/departure.h"

namespace sendcheck::fuzz {

/// What went wrong in or after a concurrent block: the oracle's word for it, which kind of step
/// was stopped, and whether the step that went wrong is that one, one beside it or a later one.
Departure read_race(const scenario::Scenario& scenario, const Verdict& verdict,
                    const reference::Profile& profile);

} // namespace sendcheck::fuzz
