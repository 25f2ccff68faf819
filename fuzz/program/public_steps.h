#pragma once

#include "scenario/scenario.h"

namespace sendcheck::fuzz {

/// Rewrites the scenario into steps that need only the calls of Apple's public headers. Its meaning
/// may change, and steps may become undefined, so the model has to be asked again.
void keep_to_public_calls(scenario::Scenario& scenario);

} // namespace sendcheck::fuzz
