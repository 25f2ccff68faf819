// What a scenario asks of its program, as features that the snippets test.
#pragma once

#include "fuzz/program/snippets.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz::program {

/// Empty for a scenario that only makes, changes and messages classes.
Features needs_of(const scenario::Scenario& scenario);

} // namespace sendcheck::fuzz::program
