// The schedules of a scenario whose threads are preempted where they meet. A run reports each such
// place that it passes, and each place after its last preemption is a way to have one more.
#pragma once

#include "fuzz/engine/runner.h"

#include <unordered_map>

namespace sendcheck::fuzz {

/// How often each sequence of places has been tried, by a hash of it.
using Tries = std::unordered_map<std::uint64_t, std::uint32_t>;

struct PreemptionPlan {
  std::size_t most_runs = 2000;
  std::size_t most_preemptions = scenario::limits::preemptions;
  /// If there are any, only places of these sites are tried.
  std::vector<std::uint32_t> sites = {};
  /// If not all schedules fit, those not yet tried are likelier. A search keeps this between
  /// scenarios.
  Tries* tries = nullptr;
  std::function<void(const Run&)> after_run = {};
};

/// The scenario with just these preemptions, and nothing left to explore.
scenario::Scenario with_schedule(scenario::Scenario scenario, const Schedule& schedule);

/// The preemptions that are written in the scenario.
Schedule schedule_of(const scenario::Scenario& scenario);

/// The first run that `fails`, or else the one that is written. Schedules with fewer preemptions go
/// first. Only a scenario with `preempt any` or `preempt near` has more than one.
Run run_preemptions(Runner& runner, const scenario::Scenario& scenario,
                    const reference::Prediction& prediction, const PreemptionPlan& plan,
                    const std::function<bool(const Run&)>& fails);

} // namespace sendcheck::fuzz
