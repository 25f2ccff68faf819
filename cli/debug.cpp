// Runs one scenario in this very process, for a debugger to follow.
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/engine/execution.h"
#include "fuzz/engine/replay.h"
#include "fuzz/engine/scenario_files.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"
#include "support/sanitizer.h"

#include <csignal>

namespace sendcheck::cli {
namespace {

using namespace scenario;

bool is_traced() {
  return read_file("/proc/self/status").find("TracerPid:\t0\n") == std::string::npos;
}

class BreakingRecorder final : public fuzz::Recorder {
public:
  BreakingRecorder(const Scenario& scenario, Events certain)
      : scenario_(scenario), certain_(certain) {}

  void record(const Event& event) override {
    const std::size_t index = run.trace.size();
    run.trace.push_back(event);
    if (index < certain_.size() && event != certain_[index]) {
      stop("expected: " + describe(scenario_.names, certain_[index]) +
           "\ngot:      " + describe(scenario_.names, event));
      certain_ = {};
    }
  }
  void give_up(std::string_view locks) override {
    stop("The threads wait for ever.\n" + std::string(locks));
    std::_Exit(exit_code(Status::failed));
  }

  fuzz::Run run;

private:
  static void stop(const std::string& reason) {
    complain(reason);
    if (is_traced()) {
      std::raise(SIGTRAP);
    }
  }

  const Scenario& scenario_;
  Events certain_;
};

} // namespace

Suite debug(const DebugOptions& options) {
  const auto adapter = fuzz::RuntimeChoice::parse(options.runtime).open();
  const Scenario scenario = fuzz::load_scenario(options.file, adapter->profile());
  if (has_stop(scenario) && !sanitizer::watches_threads()) {
    throw InputError(options.file.string() +
                     ": `stop` needs the single-step trap, which a debugger takes for itself. "
                     "`sendcheck replay` prints the backtraces");
  }
  const reference::Prediction prediction = reference::predict(scenario, adapter->profile());
  if (is_traced()) {
    sanitizer::on_report = [](std::string_view) { std::raise(SIGTRAP); };
  }
  const Events certain =
      Events(prediction.trace).first(is_concurrent(scenario) ? 0 : prediction.certain);
  BreakingRecorder recorder(scenario, certain);
  fuzz::execute(scenario, certain, *adapter, recorder);
  const fuzz::Verdict verdict = judge(scenario, adapter->profile(), prediction, recorder.run);
  const std::string detail = verdict.failed()
                                 ? fuzz::locate_departure(options.file, scenario, verdict)
                                 : "the runtime agrees with the model\n";
  say(detail);
  return {"debug", {{options.file, verdict.failed() ? Status::failed : Status::passed, detail}}};
}

} // namespace sendcheck::cli
