// Shrinks the class graph of a failing scenario while it keeps failing in the same way.
#pragma once

#include "fuzz/verdict.h"

#include <functional>

namespace sendcheck::fuzz {

/// Runs a scenario that has no undefined step. Each call counts as one execution.
using Check = std::function<Verdict(const scenario::Scenario&)>;

struct Minimized {
  scenario::Scenario scenario; ///< Canonically named, with the model's outcome on the failing step.
  Verdict verdict;
  std::size_t executions = 0;
};

/// `verdict` is the failure of `failing`.
Minimized minimize(const scenario::Scenario& failing, const Verdict& verdict,
                   const reference::Profile& profile, const Check& check);

} // namespace sendcheck::fuzz
