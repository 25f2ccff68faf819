// The choice of a conformance suite's cases from a corpus.
#pragma once

#include "fuzz/campaign/triage.h"
#include "fuzz/program/suite.h"

namespace sendcheck::fuzz {

/// Few of the candidates that together reach all the situations of the model that any of them does.
std::vector<SuiteCase> choose_cases(const std::vector<SuiteCase>& candidates,
                                    const reference::Profile& profile);

/// A fitted scenario without the steps that meet an excused defect, which would hide the rest.
scenario::Scenario without_excused_steps(scenario::Scenario scenario,
                                         const program::Dialect& dialect, Triage& triage);

/// A case for each known entry that still fails, and that a program can show.
std::vector<SuiteCase> known_cases(const program::Dialect& dialect, Triage& triage);

} // namespace sendcheck::fuzz
