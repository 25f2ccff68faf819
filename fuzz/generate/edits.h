#pragma once

#include "fuzz/generate/step_kinds.h"

namespace sendcheck::fuzz {

/// Makes one random change, which may leave ids made up and steps undefined.
void edit(scenario::Scenario& scenario, Random& random, const StepWeights& weights);

} // namespace sendcheck::fuzz
