#pragma once

#include "fuzz/generate/random.h"
#include "reference/model/profile.h"

namespace sendcheck::fuzz {

/// Often with enough arguments to fill every register of a kind, and to spill.
scenario::CallShape some_shape(Random& random, const reference::Profile& profile);

/// One that is called alike, and whose encoding may differ.
scenario::CallShape respelled(scenario::CallShape shape, Random& random);

} // namespace sendcheck::fuzz
