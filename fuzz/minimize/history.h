// What the model does with a scenario, for the passes that depend on what runs.
#pragma once

#include "reference/model/predict.h"

namespace sendcheck::fuzz::shrink {

struct Performed {
  const scenario::Step* step; ///< Points into the scenario that ran.
  scenario::Action action;    ///< With `self` and `$sel` filled in.
  std::size_t top_level;      ///< The index of the top-level step that was running.
  std::size_t nesting;        ///< 0 for that step itself.
};

/// Every step that runs, in order of starting.
std::vector<Performed> history_of(const scenario::Scenario& scenario,
                                  const reference::Profile& profile);

} // namespace sendcheck::fuzz::shrink
