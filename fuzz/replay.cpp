#include "fuzz/replay.h"

#include "fuzz/scenario_files.h"
#include "scenario/printer.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

std::string print_or_nothing(const Names& names, const Outcome& outcome) {
  return outcome.empty() ? "(nothing runs)" : print(names, outcome);
}

// The first `steps` steps, on which runtime and model agree.
std::string unmet_expectations(const std::filesystem::path& file, const Scenario& scenario,
                               Events trace, std::size_t steps) {
  constexpr std::size_t most_shown = 10;
  std::string text;
  std::size_t unmet = 0;
  for (const Step& step : std::span(scenario.steps).first(steps)) {
    const Events events = take_step(trace);
    if (!step.expected) {
      continue;
    }
    const Outcome actual = outcome_of(step.action, events);
    if (!satisfies(actual, *step.expected) && ++unmet <= most_shown) {
      text += locate(file, step.position) +
              ": the expectation is not met\n  step:     " + print(scenario.names, step.action) +
              "\n  expected: " + print_or_nothing(scenario.names, *step.expected) +
              "\n  got:      " + print_or_nothing(scenario.names, actual) +
              ", from runtime and model alike\n";
    }
  }
  if (unmet > most_shown) {
    text += "and " + std::to_string(unmet - most_shown) + " more expectations are not met\n";
  }
  return text;
}

} // namespace

Replay replay(const std::filesystem::path& file, const Scenario& scenario,
              const reference::Profile& profile, Isolation& isolation) {
  const reference::Prediction prediction = reference::predict(scenario, profile);
  Run run = isolation.run(scenario, prediction);
  const Verdict verdict = judge(scenario, profile, prediction, run);
  std::string problems = unmet_expectations(
      file, scenario, run.trace, verdict.failed() ? verdict.step : scenario.steps.size());
  const bool met = problems.empty();
  const bool by_design =
      !met && unmet_expectations(file, scenario, reference::predict(scenario, {}).trace,
                                 scenario.steps.size())
                  .empty();
  if (by_design) {
    problems +=
        "  The expectation holds by the rules. This runtime differs from them on purpose.\n";
  }
  if (verdict.failed()) {
    const Step& step = scenario.steps[std::min(verdict.step, scenario.steps.size() - 1)];
    problems += locate(file, step.position) + ": the runtime departs from the model (" +
                std::string(name_of(verdict.symptom)) + ")\n" + describe(scenario, verdict);
    if (verdict.symptom == Symptom::crash && !run.output.empty()) {
      problems += "  it printed:\n" + run.output + (run.output.ends_with('\n') ? "" : "\n");
    }
  }
  return {verdict, met, by_design, std::move(problems), std::move(run.trace)};
}

} // namespace sendcheck::fuzz
