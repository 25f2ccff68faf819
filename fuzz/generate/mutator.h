// Makes scenarios. Every result is canonically named and has no undefined step under `profile`.
#pragma once

#include "fuzz/generate/random.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz {

enum class Threads : std::uint8_t { one, scheduled, preempted, free };

/// The steps that `profile` lacks are left out, and they may be all that a concurrent block had.
scenario::Scenario generate(Random& random, const reference::Profile& profile,
                            Threads threads = Threads::one);

/// Changes the block of a scenario that has `preempt any`.
void mutate_block(scenario::Scenario& scenario, Random& random, const reference::Profile& profile);

void mutate(scenario::Scenario& scenario, Random& random, const reference::Profile& profile);

scenario::Scenario cross_over(scenario::Scenario first, const scenario::Scenario& second,
                              Random& random, const reference::Profile& profile);

/// The text of the scenario, which first loses steps until it takes at most `bytes`.
std::string print_within(scenario::Scenario& scenario, std::size_t bytes,
                         const reference::Profile& profile);

} // namespace sendcheck::fuzz
