#pragma once

#include "scenario/trace.h"

namespace sendcheck::scenario {

/// Text that parses back to the same scenario.
std::string print(const Scenario& scenario);

std::string print(const Names& names, const Step& step);
std::string print(const Names& names, const Action& action);
std::string print(const Names& names, const Outcome& outcome);
std::string print(const Names& names, Method method);

/// An event in plain words, with everything that is compared.
std::string describe(const Names& names, const Event& event);

} // namespace sendcheck::scenario
