// The choice of a conformance suite's cases from a corpus.
#pragma once

#include "fuzz/program/suite.h"

namespace sendcheck::fuzz {

/// Few of the candidates that together reach all the situations of the model that any of them does.
/// One that is expected to fail ends early, so it is taken only for what no other reaches.
std::vector<SuiteCase> choose_cases(std::vector<SuiteCase> candidates,
                                    const reference::Profile& profile);

} // namespace sendcheck::fuzz
