#include "fuzz/campaign/triage.h"

#include "fuzz/campaign/neighbours.h"
#include "fuzz/campaign/target.h"
#include "fuzz/decode/decoder.h"
#include "fuzz/symbols/line_counts.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/sanitizer.h"
#include "support/watchdog.h"

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;

// libFuzzer's own clock would take a pause of the run for a hang.
static std::optional<Ending> run_input(Command target, const Scenario& scenario,
                                       std::chrono::seconds patience) {
  const std::filesystem::path input = target.output.parent_path() / "input";
  write_file(input, print(scenario));
  target.arguments.insert(target.arguments.end(), {"-timeout=0", input});
  Child child(target);
  return watch(child, patience);
}

Subject Subject::parse(std::string_view runtime, std::string_view baseline,
                       std::vector<std::filesystem::path> known) {
  Subject subject{RuntimeChoice::parse(runtime), {}, std::move(known)};
  if (!baseline.empty()) {
    subject.baseline = RuntimeChoice::parse(baseline);
    if (subject.baseline->kind != subject.runtime.kind) {
      throw InputError("--baseline must be another build of the same runtime, but it is of kind " +
                       subject.baseline->kind + " and --runtime is of kind " +
                       subject.runtime.kind);
    }
  }
  return subject;
}

Triage::Triage(Subject subject)
    : subject_(std::move(subject)), adapter_(subject_.runtime.open()), code_(make_code_map()),
      bench_(*adapter_, code_.get(),
             subject_.baseline ? std::optional(Builds{subject_.runtime, *subject_.baseline})
                               : std::nullopt),
      time_to_load_(std::chrono::steady_clock::now() - created_), examiner_(bench_) {
  count_lines_if_asked();
  use_decoder();
  if (!subject_.known.empty()) {
    known_ = load_known(subject_.known, installation::corpus("known") / subject_.runtime.kind,
                        bench_, examiner_.recognizer(),
                        [this](const Scenario& scenario) { return try_sanitized(scenario); });
  }
}

Triaged Triage::examine(const Scenario& scenario) {
  Examination examination = examiner_.examine(scenario, {});
  if (const auto failure = examination.has_failed() ? std::nullopt : try_sanitized(scenario)) {
    return examine_sanitized(*failure);
  }
  return conclude(std::move(examination));
}

Triaged Triage::examine_again(const Scenario& failed) {
  Triaged triaged = examine(failed);
  const Scenario open = with_any_stop(failed);
  return triaged.examination.has_failed() || open == failed ? triaged : examine(open);
}

Triaged Triage::conclude(Examination examination) {
  if (!examination.novel) {
    return {std::move(examination)};
  }
  Finding finding = distill(bench_, examiner_.recognizer(), *examination.novel);
  finding.flaky = !rerun(finding);
  // In another program or build, an exact stop could miss the race and so pass.
  finding.minimal = with_any_stop(std::move(finding.minimal));
  return {std::move(examination), std::move(finding)};
}

std::optional<Finding> Triage::take_over(const Scenario& minimal, const Record& record) {
  Finding finding{minimal, {}, record, Signature::of(record.forms.front()).text()};
  const std::optional<Failure> failure = rerun(finding);
  if (!failure) {
    return {};
  }
  finding.verdict = failure->verdict;
  return finding;
}

// Also notes what the runtime prints.
std::optional<Failure> Triage::rerun(Finding& finding) {
  const Scenario& minimal = finding.minimal;
  const reference::Prediction prediction = reference::predict(minimal, profile());
  const Run run = is_concurrent(minimal)
                      ? run_scenario(bench_.patient(), minimal, prediction)
                      : bench_.patient().run_once(minimal, prediction, {.is_whole = true});
  finding.output = run.output;
  bool is_after_excused = false;
  Verdict verdict = judge(minimal, profile(), prediction, run, [&](const Verdict& any) {
    is_after_excused = is_after_excused || any.step < finding.record.step;
    return any.step < finding.record.step;
  });
  if (!verdict.failed()) {
    return {};
  }
  finding.verdict.backtrace = verdict.backtrace;
  Failure failure = Failure::of(minimal, std::move(verdict), profile(), is_after_excused);
  return failure.departure.how == finding.form().departure.how ? std::optional(failure)
                                                               : std::nullopt;
}

void Triage::confirm(Finding& finding) try {
  // Waiting out a hang is slow, and its examination has done that already.
  const bool hangs = finding.verdict.symptom == Symptom::hang;
  if (finding.flaky && explored_step(finding.minimal) != nullptr) {
    finding.flaky = !fails_in_new_process(finding.minimal); // Only its exact stop has been tried.
  } else {
    for (int repeat = 0; repeat < 3 && !hangs && !finding.flaky; ++repeat) {
      finding.flaky = !fails_in_new_process(finding.minimal);
    }
  }
  if (!finding.flaky && finding.verdict.step < finding.minimal.steps.size()) {
    const Failure failure = Failure::of(finding.minimal, finding.verdict, profile(), true);
    finding.record.fewest_steps = fewest_steps(bench_, failure, finding.form());
    if (!is_concurrent(finding.minimal) && !finding.verdict.is_in_start) {
      add_neighbouring_forms(bench_, examiner_.recognizer(), finding);
    }
  }
} catch (const EnvironmentError&) {
  finding.flaky = true; // The finding stands, though it could not be confirmed.
}

bool Triage::fails_in_new_process(const Scenario& scenario) const {
  const TemporaryFolder folder;
  const bool has_threads = is_concurrent(scenario);
  const Command command = (has_threads ? hosted_target_command
                                       : scenario_target_command)(subject_.runtime, folder.path());
  // Only this project's runtime runs in the target's own process, where nothing else ends a hang.
  const bool is_quick = adapter_->can_reset() && !sanitizer::is_present() &&
                        !subject_.runtime.is_shipped() && count_steps(scenario) <= 64;
  return !run_input(command, scenario,
                    has_threads ? 600s
                    : is_quick  ? 2s
                                : 60s)
              .value_or(Ending{1})
              .succeeded();
}

// A memory error may do no visible harm in the plain library.
std::optional<Failure> Triage::try_sanitized(const Scenario& scenario) {
  if (!subject_.runtime.is_shipped() || is_concurrent(scenario)) {
    return {};
  }
  bench_.on_execution();
  const TemporaryFolder folder;
  const Command command = target_command("dispatch", folder.path());
  const std::optional<Ending> ending = run_input(command, scenario, 60s);
  sanitizer_output_ = read_file(command.output);
  if (ending && ending->succeeded()) {
    return {};
  }
  const Verdict verdict{Symptom::crash,
                        ending ? fault_in_log(sanitizer_output_, *ending) : "timeout",
                        scenario.steps.size()};
  return Failure::of(scenario, verdict, profile());
}

Triaged Triage::examine_sanitized(const Failure& failure) {
  const Minimized smallest =
      minimize(failure.scenario, failure.verdict, profile(), [&](const Scenario& candidate) {
        const std::optional<Failure> again = try_sanitized(candidate);
        return again ? again->verdict : Verdict{};
      });
  const Failure minimal = Failure::of(smallest.scenario, smallest.verdict, profile());
  Triaged triaged;
  if (const auto entry = examiner_.recognizer().entry_of_minimal(minimal);
      entry && *entry != found_now) {
    triaged.examination.entry = entry;
    return triaged;
  }
  triaged.examination.seen = failure;
  triaged.examination.novel = minimal;
  triaged.finding = Finding::of(minimal, Form::of(minimal, profile()));
  triaged.finding->flaky = !try_sanitized(minimal.scenario);
  triaged.finding->output = sanitizer_output_;
  return triaged;
}

} // namespace sendcheck::fuzz
