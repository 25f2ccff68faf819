#pragma once

#include "scenario/scenario.h"

namespace sendcheck::scenario {

/// Numbers classes, selectors, IMPs and threads by first appearance. Names are A, B, ...; m, n,
/// ...; f, g, ... Drops expectations and the bodies of IMPs that nothing installs. Two scenarios
/// that differ only in their names become equal. The old names are not read, so ids may be made up.
void rename_canonically(Scenario& scenario);

} // namespace sendcheck::scenario
