// Performs a scenario's steps on a real runtime, and records what the runtime does.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/engine/verdict.h"
#include "fuzz/execute/recorder.h"

namespace sendcheck::fuzz {

/// Work that execute() would otherwise repeat in every fork.
void prepare_to_execute(const scenario::Scenario& scenario);
/// For a process that is to be rewound: all that execute() would ask of the kernel, for any
/// scenario of a usual size.
void prepare_to_rewind(const Adapter& adapter, bool with_threads);

/// Runs in this process, up to the end of the first step that departs from `certain`.
/// The scenario must have no undefined step. If its threads get stuck, the process ends.
void execute(const scenario::Scenario& scenario, scenario::Events certain, Adapter& adapter,
             Recorder& recorder);

/// Executes and judges in this process. The adapter must be one that can reset.
/// Throws InputError for a concurrent scenario, which needs an Isolation.
Verdict check_in_process(const scenario::Scenario& scenario,
                         const reference::Prediction& prediction, Adapter& adapter);

} // namespace sendcheck::fuzz
