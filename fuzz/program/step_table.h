#pragma once

#include "scenario/trace.h"

namespace sendcheck::fuzz::objc {

/// Defines `scenario_steps`: each top-level step's text, its `=>` and its events in `trace`.
std::string step_table(const scenario::Scenario& scenario, scenario::Events trace);

} // namespace sendcheck::fuzz::objc
