#pragma once

#include "scenario/scanner.h"

namespace sendcheck::scenario {

/// Checks the syntax, the limits, and that every class named is defined somewhere. Whether a step
/// is defined at the moment it runs is for the model to say. Names are numbered by first
/// appearance, after those of `known`.
std::variant<Scenario, Refusal> parse(std::string_view text, const Names& known = {});

/// A refused text gives a scenario without steps.
Scenario parse_or_empty(std::string_view text);

} // namespace sendcheck::scenario
