// Runs each scenario in a fork, so that a crash or a hang is a result like any other.
// An exit counts as a crash, and so does a process that the runtime leaves behind.
#pragma once

#include "fuzz/executor.h"
#include "fuzz/target_coverage.h"
#include "support/shared_memory.h"

#include <chrono>
#include <optional>

namespace sendcheck::fuzz {

class Isolation {
public:
  /// A run hangs if it uses `patience` of CPU time, or sleeps that long, without an event.
  /// Time spent waiting for a CPU does not count, so a busy machine raises no false alarm.
  Isolation(Adapter& adapter, std::chrono::milliseconds patience);
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;
  ~Isolation();

  /// If the run finishes, `counters` take the values that they reached in the fork.
  Run run_once(const scenario::Scenario& scenario, const reference::Prediction& prediction,
               const TargetCounters& counters = {}, std::optional<Waypoint> waypoint = {});

  /// The same, but a concurrent scenario runs under each of its schedules until one fails.
  Run run(const scenario::Scenario& scenario, const reference::Prediction& prediction,
          const TargetCounters& counters = {});

  [[nodiscard]] const reference::Profile& profile() const { return adapter_.profile(); }

  /// Predicts, runs and judges. The scenario must have no undefined step.
  Verdict check(const scenario::Scenario& scenario);

private:
  std::byte* room_for(const TargetCounters& counters);

  Adapter& adapter_;
  std::chrono::milliseconds patience_;
  SharedMemory log_;
  std::optional<SharedMemory> carried_counters_;
  int output_;
};

} // namespace sendcheck::fuzz
