// Performs a scenario's steps on a real runtime, and records what the runtime does.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/engine/verdict.h"
#include "fuzz/threads/stepper.h"
#include "support/watchdog.h"

namespace sendcheck::fuzz {

class Recorder {
public:
  virtual ~Recorder() = default;
  virtual void record(const scenario::Event& event) = 0;
  /// The runtime is up, and the first step follows.
  virtual void started() {}
  /// Work is going on that leaves no event.
  virtual void tick() {}
  /// Where the step with `stop any` is to stop. Without a place, it reports all that it passes.
  [[nodiscard]] virtual std::optional<Waypoint> waypoint() const { return {}; }
  /// That step is at this offset in the runtime's code. Called in a signal handler.
  virtual void passed(std::uint32_t /*offset*/) {}
  /// How long threads may go without an event before they count as stuck.
  [[nodiscard]] virtual std::chrono::nanoseconds patience() const { return reporting_patience; }
};

/// Work that execute() would otherwise repeat in every fork.
void prepare_to_execute(const scenario::Scenario& scenario);

/// Runs in this process, up to the end of the first step that departs from `certain`.
/// The scenario must have no undefined step. If its threads get stuck, the process ends.
void execute(const scenario::Scenario& scenario, scenario::Events certain, Adapter& adapter,
             Recorder& recorder);

/// Executes and judges in this process. The adapter must be one that can reset.
/// Throws InputError for a concurrent scenario, which needs an Isolation.
Verdict check_in_process(const scenario::Scenario& scenario,
                         const reference::Prediction& prediction, Adapter& adapter);

} // namespace sendcheck::fuzz
