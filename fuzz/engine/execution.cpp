#include "fuzz/engine/execution.h"

#include "fuzz/execute/executor.h"
#include "fuzz/threads/worker.h"
#include "scenario/threads.h"
#include "support/errors.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

struct TraceRecorder final : Recorder {
  void record(const Event& event) override { run.trace.push_back(event); }
  Run run;
};

} // namespace

void prepare_to_execute(const Scenario& scenario) {
  Executor::imps_for(scenario);
  if (is_concurrent(scenario)) {
    find_meeting_places();
  }
}

void prepare_to_rewind(const Adapter& adapter, bool with_threads) {
  if (with_threads) {
    watch_meeting_places();
    Worker::prepare();
    Stepper::prepare(CodeRange::around(adapter.code()));
  }
  Scenario scenario;
  scenario.names.imps.resize(1);
  prepare_to_execute(scenario);
  scenario.steps.push_back({Declare{}}); // A signature takes IMPs of another kind.
  prepare_to_execute(scenario);
}

void execute(const Scenario& scenario, Events certain, Adapter& adapter, Recorder& recorder) {
  Executor(scenario, certain, adapter, recorder).run();
}

Verdict check_in_process(const Scenario& scenario, const reference::Prediction& prediction,
                         Adapter& adapter) {
  if (is_concurrent(scenario)) {
    throw InputError("a scenario with a concurrent block needs a process of its own");
  }
  TraceRecorder recorder;
  recorder.run.trace.reserve(prediction.trace.size());
  execute(scenario, Events(prediction.trace).first(prediction.certain), adapter, recorder);
  return judge(scenario, adapter.profile(), prediction, recorder.run);
}

} // namespace sendcheck::fuzz
