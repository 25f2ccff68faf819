#pragma once

#include "fuzz/generate/random.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz {

/// A few classes, a concurrent block about one or two of their selectors, and then sends that show
/// what the block left in the caches. If `is_scheduled`, one step has `stop any`.
/// The steps that `profile` lacks are left out, and they may be all that the block had.
scenario::Scenario generate_race(Random& random, const reference::Profile& profile,
                                 bool is_scheduled);

} // namespace sendcheck::fuzz
