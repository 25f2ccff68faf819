#include "fuzz/campaign/triage.h"

#include "fuzz/campaign/signature.h"
#include "fuzz/campaign/target.h"
#include "fuzz/replay.h"
#include "scenario/printer.h"
#include "support/files.h"

namespace sendcheck::fuzz {

using namespace scenario;

Triage::Triage(RuntimeChoice runtime)
    : runtime_(std::move(runtime)), adapter_(runtime_.open()),
      quick_(*adapter_, searching_patience), patient_(*adapter_, reporting_patience) {}

std::optional<Finding> Triage::examine(const Scenario& scenario,
                                       const std::function<void()>& executed) {
  Verdict verdict = patient_.check(scenario);
  // A memory error may do no visible harm in the plain library.
  const bool needs_sanitizer = !verdict.failed() && runtime_.is_shipped();
  if (needs_sanitizer) {
    verdict = check_sanitized(scenario);
  }
  if (!verdict.failed()) {
    return {};
  }
  Minimized minimized = minimize(scenario, verdict, profile(), [&](const Scenario& candidate) {
    executed();
    return needs_sanitizer ? check_sanitized(candidate) : quick_.check(candidate);
  });

  Finding finding{signature(minimized.scenario, minimized.verdict), std::move(minimized.scenario),
                  minimized.verdict};
  finding.executions = minimized.executions;
  if (needs_sanitizer) {
    verdict = check_sanitized(finding.minimal);
    finding.output = sanitizer_output_;
  } else {
    const reference::Prediction prediction = reference::predict(finding.minimal, profile());
    const Run run = patient_.run(finding.minimal, prediction);
    verdict = judge(finding.minimal, profile(), prediction, run);
    finding.output = run.output;
  }
  finding.flaky = !verdict.same_failure(finding.verdict);
  return finding;
}

Verdict Triage::check_sanitized(const Scenario& scenario) {
  const TemporaryFolder folder;
  write_file(folder.path() / "input", print(scenario));
  Command command = target_command("dispatch", folder.path());
  command.arguments.push_back(folder.path() / "input");
  const Ending ending = Child(command).wait();
  sanitizer_output_ = read_file(command.output);
  if (ending.succeeded()) {
    return {};
  }
  return {Symptom::crash, fault_in_log(sanitizer_output_, ending), scenario.steps.size()};
}

} // namespace sendcheck::fuzz
