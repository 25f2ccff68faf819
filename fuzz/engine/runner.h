#pragma once

#include "fuzz/engine/executor.h"
#include "fuzz/engine/target_coverage.h"

namespace sendcheck::fuzz {

/// Patience for a run whose verdict is shown to the user, and for one of many in a search.
constexpr std::chrono::milliseconds reporting_patience{1000};
constexpr std::chrono::milliseconds searching_patience{20};
/// For a library to load, and for a runtime to start.
constexpr std::chrono::seconds starting_patience{30};

struct RunOptions {
  TargetCounters counters = {}; ///< If the run finishes, they take the values that it reached.
  std::optional<Waypoint> waypoint = {};
  bool is_whole = false; ///< Go on after a step that departs from the model.
};

/// Runs scenarios on one build of a runtime, and survives whatever that does.
class Runner {
public:
  virtual ~Runner() = default;

  [[nodiscard]] virtual const reference::Profile& profile() const = 0;
  /// Throws EnvironmentError if the machine is in the way, or the runtime never starts.
  virtual Run run_once(const scenario::Scenario& scenario, const reference::Prediction& prediction,
                       const RunOptions& options) = 0;
};

} // namespace sendcheck::fuzz
