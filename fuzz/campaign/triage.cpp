#include "fuzz/campaign/triage.h"

#include "fuzz/campaign/target.h"
#include "fuzz/replay.h"
#include "scenario/printer.h"
#include "support/files.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// A finding must pass on a correct runtime. Where the profile gives the failing step an outcome
// other than the rules', no `=>` fits both, and the comparison with the model is left to speak.
void drop_partial_expectation(Scenario& minimal, const Verdict& verdict,
                              const reference::Profile& profile) {
  if (profile.differences.empty() || verdict.step >= minimal.steps.size()) {
    return;
  }
  const reference::Prediction by_the_rules = reference::predict(minimal, {});
  Events trace = by_the_rules.trace;
  for (std::size_t skipped = 0; skipped < verdict.step; ++skipped) {
    take_step(trace);
  }
  Step& failing = minimal.steps[verdict.step];
  if (failing.expected &&
      !satisfies(outcome_of(failing.action, take_step(trace)), *failing.expected)) {
    failing.expected.reset();
  }
}

} // namespace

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

  drop_partial_expectation(minimized.scenario, minimized.verdict, profile());
  const Signature signature = Signature::of(minimized.scenario, minimized.verdict, profile());
  Finding finding{signature, std::move(minimized.scenario), minimized.verdict};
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

void Triage::confirm(Finding& finding) const {
  // Waiting out a hang is slow, and examine() has already done it twice.
  const int repeats = finding.verdict.symptom == Symptom::hang ? 0 : 3;
  for (int repeat = 0; repeat < repeats && !finding.flaky; ++repeat) {
    finding.flaky = !fails_in_new_process(finding.minimal);
  }
}

bool Triage::fails_in_new_process(const Scenario& scenario) const {
  const TemporaryFolder folder;
  write_file(folder.path() / "input", print(scenario));
  Command command = scenario_target_command(runtime_, folder.path());
  command.arguments.insert(command.arguments.end(), {"-timeout=10", folder.path() / "input"});
  command.environment.emplace_back("ASAN_OPTIONS=symbolize=0");
  command.environment.emplace_back("UBSAN_OPTIONS=symbolize=0");
  return !Child(command).wait().succeeded();
}

Verdict Triage::check_sanitized(const Scenario& scenario) {
  const TemporaryFolder folder;
  write_file(folder.path() / "input", print(scenario));
  Command command = target_command("dispatch", folder.path());
  command.arguments.insert(command.arguments.end(), {"-timeout=60", folder.path() / "input"});
  const Ending ending = Child(command).wait();
  sanitizer_output_ = read_file(command.output);
  if (ending.succeeded()) {
    return {};
  }
  return {Symptom::crash, fault_in_log(sanitizer_output_, ending), scenario.steps.size()};
}

} // namespace sendcheck::fuzz
