// Performs a scenario's steps on a real runtime, and records what the runtime does.
#pragma once

#include "fuzz/adapter.h"
#include "fuzz/verdict.h"

namespace sendcheck::fuzz {

class Recorder {
public:
  virtual ~Recorder() = default;
  virtual void record(const scenario::Event& event) = 0;
  /// Work is going on that leaves no event.
  virtual void tick() {}
};

/// Work that execute() would otherwise repeat in every fork.
void prepare_to_execute(const scenario::Scenario& scenario);

/// Runs in this process, up to the end of the first step that departs from `certain`.
/// The scenario must have no undefined step.
void execute(const scenario::Scenario& scenario, scenario::Events certain, Adapter& adapter,
             Recorder& recorder);

/// Executes and judges in this process. The adapter must be one that can reset.
Verdict check_in_process(const scenario::Scenario& scenario,
                         const reference::Prediction& prediction, Adapter& adapter);

} // namespace sendcheck::fuzz
