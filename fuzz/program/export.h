#pragma once

#include "scenario/scenario.h"

namespace sendcheck::fuzz {

/// One Objective-C source file that runs the scenario and checks it against the model and its `=>`.
/// The scenario must have no undefined step under the default profile.
std::string objc_program(const scenario::Scenario& scenario);

} // namespace sendcheck::fuzz
