// Finding the concurrent blocks of a scenario. docs/threads.md gives their meaning.
#pragma once

#include "scenario/scenario.h"

#include <algorithm>
#include <span>

namespace sendcheck::scenario {

/// The index of the first step that has a thread, or the number of steps.
inline std::size_t first_block(const Scenario& scenario) {
  const auto found =
      std::ranges::find_if(scenario.steps, [](const Step& step) { return step.thread != 0; });
  return static_cast<std::size_t>(found - scenario.steps.begin());
}

inline bool is_concurrent(const Scenario& scenario) {
  return first_block(scenario) != scenario.steps.size();
}

/// The steps from `index` to the end of its block. Empty if that step is in none.
inline std::span<const Step> block_from(const Scenario& scenario, std::size_t index) {
  const auto rest = std::span(scenario.steps).subspan(index);
  return {rest.begin(), std::ranges::find(rest, 0U, &Step::thread)};
}

inline bool has_stop(const Scenario& scenario) {
  return std::ranges::any_of(scenario.steps, [](const Step& step) { return step.stop != no_stop; });
}

inline bool is_preempted(const Scenario& scenario) {
  return std::ranges::any_of(scenario.steps, &Step::is_preempted);
}

inline bool explores_preemptions(const Scenario& scenario) {
  return std::ranges::any_of(scenario.steps, &Step::explores_preemptions);
}

/// Such a scenario runs one thread at a time. Otherwise its threads run freely.
inline bool is_scheduled(const Scenario& scenario) {
  return has_stop(scenario) || is_preempted(scenario);
}

/// The step with `stop any`, or null.
template <class ScenarioType>
auto* explored_step(ScenarioType& scenario) {
  const auto found = std::ranges::find(scenario.steps, any_stop, &Step::stop);
  return found == scenario.steps.end() ? nullptr : &*found;
}

} // namespace sendcheck::scenario
