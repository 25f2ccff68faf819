#include "fuzz/engine/replay.h"

#include "fuzz/engine/scenario_files.h"
#include "fuzz/engine/schedules.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

std::string print_or_nothing(const Names& names, const Outcome& outcome) {
  return outcome.empty() ? "(nothing runs)" : print(names, outcome);
}

// Of the first `steps` steps. Runtime and model agree on those before `departure`.
std::string unmet_expectations(const std::filesystem::path& file, const Scenario& scenario,
                               Events trace, std::size_t steps, std::size_t departure = SIZE_MAX) {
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
              (static_cast<std::size_t>(&step - scenario.steps.data()) < departure
                   ? ", from runtime and model alike\n"
                   : ", from the model\n");
    }
  }
  if (unmet > most_shown) {
    text += "and " + std::to_string(unmet - most_shown) + " more expectations are not met\n";
  }
  return text;
}

} // namespace

std::string locate_departure(const std::filesystem::path& file, const Scenario& scenario,
                             const Verdict& verdict) {
  const Step& step = scenario.steps[std::min(verdict.step, scenario.steps.size() - 1)];
  return locate(file, step.position) + ": the runtime departs from the model (" +
         std::string(name_of(verdict.symptom)) + ")\n" + describe(scenario, verdict);
}

Replay replay(const std::filesystem::path& file, const Scenario& scenario,
              const reference::Profile& profile, Runner& runner) {
  const reference::Prediction prediction = reference::predict(scenario, profile);
  Run run = run_scenario(runner, scenario, prediction);
  const Verdict verdict = judge(scenario, profile, prediction, run);
  // If the departure is excused, a wrong `=>` after it must still fail the scenario.
  const bool follows_model = verdict.failed() && !is_concurrent(scenario);
  std::string problems =
      follows_model
          ? unmet_expectations(file, scenario,
                               reference::predict(scenario, profile, nullptr, verdict.lead).trace,
                               scenario.steps.size(), verdict.step)
          : unmet_expectations(file, scenario, run.trace,
                               verdict.failed() ? verdict.step : scenario.steps.size());
  const bool met = problems.empty();
  const bool by_design =
      !met && unmet_expectations(file, scenario, reference::predict(scenario, {}).trace,
                                 scenario.steps.size())
                  .empty();
  if (by_design) {
    problems +=
        "  The expectation holds by the rules. This runtime differs from them on purpose.\n";
  }
  std::string unmet = problems;
  if (verdict.failed()) {
    problems += locate_departure(file, scenario, verdict);
    if (verdict.symptom == Symptom::crash && !run.output.empty()) {
      problems += "  it printed:\n" + run.output + (run.output.ends_with('\n') ? "" : "\n");
    }
  }
  return {verdict,   met, by_design, std::move(problems), std::move(unmet), std::move(run.trace),
          run.extent};
}

} // namespace sendcheck::fuzz
