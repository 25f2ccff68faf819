#pragma once

#include "fuzz/program/dialect.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz {

/// One Objective-C source file that runs the scenario and checks it against the model and its `=>`.
/// The scenario must have no undefined step under the default profile.
std::string objc_program(const scenario::Scenario& scenario);

/// The first words of each such program.
constexpr std::string_view suite_program_mark = "/* A case of a sendcheck suite.";

/// The same in C, for any machine. It is Objective-C only if the scenario throws.
std::string suite_program(const scenario::Scenario& scenario, const program::Dialect& dialect,
                          const reference::Profile& profile);

} // namespace sendcheck::fuzz
