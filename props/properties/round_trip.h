// What must hold between the printer and the parser.
#pragma once

#include "props/properties/trial.h"
#include "scenario/scenario.h"

#include <span>

namespace sendcheck::props {

/// Defines every class that the scenario names, and numbers its names in written order.
/// That is the scenario that the parser must give back.
scenario::Scenario as_written(scenario::Scenario scenario);

/// Printed text with other spacing, letter case, comments and line ends, as `choices` pick them.
std::string restyle(std::string_view printed, std::span<const std::size_t> choices);

Judgement reads_as(const std::string& text, const scenario::Scenario& expected);

} // namespace sendcheck::props
