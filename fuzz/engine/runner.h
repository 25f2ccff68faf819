#pragma once

#include "fuzz/engine/execution.h"
#include "fuzz/engine/target_coverage.h"

namespace sendcheck::fuzz {

/// The process that a run gets, where there is a choice.
enum class Process : std::uint8_t {
  usual,   ///< The runner's own choice.
  fork,    ///< Only there do threads really start and end.
  rewound, ///< The run is one of many.
};

struct RunOptions {
  TargetCounters counters = {}; ///< If the run finishes, they take the values that it reached.
  std::optional<Waypoint> waypoint = {};
  bool is_whole = false; ///< Go on after a step that departs from the model.
  Process process = Process::usual;
  bool notes_accesses = false; ///< Of the explored step, or else of the others while it stops.
  std::chrono::nanoseconds least_patience = {};
  bool expects_hang = false; ///< For a baseline: the build under test has hung on this scenario.
};

/// Runs scenarios on one build of a runtime, and survives whatever that does.
class Runner {
public:
  virtual ~Runner() = default;

  [[nodiscard]] virtual const reference::Profile& profile() const = 0;
  /// Throws EnvironmentError if the machine is in the way, or the runtime never starts.
  Run run_once(const scenario::Scenario& scenario, const reference::Prediction& prediction,
               const RunOptions& options) {
    Run run = perform(scenario, prediction, options);
    after_run(run);
    return run;
  }

  /// It may throw, to abandon the work at hand.
  std::function<void(const Run&)> after_run = [](const Run&) {};

private:
  virtual Run perform(const scenario::Scenario& scenario, const reference::Prediction& prediction,
                      const RunOptions& options) = 0;
};

} // namespace sendcheck::fuzz
