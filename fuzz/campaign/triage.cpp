#include "fuzz/campaign/triage.h"

#include "fuzz/campaign/target.h"
#include "fuzz/replay.h"
#include "fuzz/threads/race_minimizer.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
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

// A runtime that hashes addresses runs a few instructions more or fewer in each process, and one
// that reads freed memory fails at other stops. So a schedule that passes is tried with any stop.
std::optional<Scenario> with_any_stop(Scenario scenario) {
  if (!is_scheduled(scenario) || explored_step(scenario) != nullptr) {
    return {};
  }
  std::find_if(scenario.steps.rbegin(), scenario.steps.rend(), [](const Step& step) {
    return step.stop != no_stop;
  })->stop = any_stop;
  return scenario;
}

// Dropping steps leaves classes unmessaged whether or not the failure needs that. It does not, if
// the same step fails in the same way once each class has had a message.
bool fails_after_use(const Scenario& minimal, const Verdict& verdict, Isolation& isolation) {
  Scenario used = minimal;
  used.steps.clear();
  const Method unknown{Side::instance, id_at<SelectorId>(used.names.selectors.size())};
  used.names.selectors.emplace_back("firstMessage");
  std::size_t failing = 0;
  for (std::size_t index = 0; index < minimal.steps.size(); ++index) {
    failing = index == verdict.step ? used.steps.size() : failing;
    const Action& action = minimal.steps[index].action;
    used.steps.push_back({action});
    if (const auto* loaded = std::get_if<LoadClass>(&action)) {
      used.steps.push_back({Send{loaded->target, unknown}});
    }
  }
  if (!reference::predict(used, isolation.profile()).undefined.empty() ||
      (traits_of(used, isolation.profile()).all & before_use) != 0) {
    return false;
  }
  const Verdict again = isolation.check(used);
  return again.same_failure(verdict) && again.step == failing;
}

} // namespace

Triage::Triage(RuntimeChoice runtime)
    : runtime_(std::move(runtime)), adapter_(runtime_.open()),
      quick_(*adapter_, searching_patience), patient_(*adapter_, reporting_patience) {}

std::optional<Finding> Triage::examine(const Scenario& scenario,
                                       const std::function<void()>& executed) {
  Verdict verdict = patient_.check(scenario);
  if (is_concurrent(scenario)) {
    return verdict.failed() ? examine_race(scenario, verdict, executed) : std::nullopt;
  }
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
  return rerun(std::move(minimized), needs_sanitizer);
}

std::optional<Finding> Triage::examine_again(const Scenario& failed,
                                             const std::function<void()>& executed) {
  std::optional<Finding> finding = examine(failed, executed);
  const std::optional<Scenario> open = finding ? std::nullopt : with_any_stop(failed);
  return open ? examine(*open, executed) : finding;
}

// A defect that needs no threads is reported without them.
std::optional<Finding> Triage::examine_race(const Scenario& scenario, const Verdict& verdict,
                                            const std::function<void()>& executed) {
  const auto examine_serially = [&](const Scenario& failing) {
    const std::optional<Scenario> serial = without_threads(failing, quick_);
    return serial ? examine(*serial, executed) : std::nullopt;
  };
  if (auto finding = examine_serially(scenario)) {
    return finding;
  }
  Minimized minimized = minimize_race(scenario, verdict, quick_, executed);
  if (auto finding = examine_serially(minimized.scenario)) {
    return finding;
  }
  return rerun(std::move(minimized), false);
}

Finding Triage::rerun(Minimized minimized, bool needs_sanitizer) {
  Signature signature = Signature::of(minimized.scenario, minimized.verdict, profile());
  if ((signature.needs() & before_use) != 0 && !needs_sanitizer &&
      fails_after_use(minimized.scenario, minimized.verdict, quick_)) {
    signature.traits &= ~Traits{before_use};
  }
  Finding finding{signature, std::move(minimized.scenario), minimized.verdict};
  finding.executions = minimized.executions;
  Verdict verdict;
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
  if (auto open = finding.flaky ? with_any_stop(finding.minimal) : std::nullopt;
      open && fails_in_new_process(*open)) {
    finding.minimal = std::move(*open);
    finding.flaky = false;
  }
}

bool Triage::fails_in_new_process(const Scenario& scenario) const {
  const TemporaryFolder folder;
  write_file(folder.path() / "input", print(scenario));
  const bool has_threads = is_concurrent(scenario);
  Command command =
      (has_threads ? hosted_target_command : scenario_target_command)(runtime_, folder.path());
  command.arguments.insert(command.arguments.end(),
                           {has_threads ? "-timeout=0" : "-timeout=10", folder.path() / "input"});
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
