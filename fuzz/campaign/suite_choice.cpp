#include "fuzz/campaign/suite_choice.h"

#include "fuzz/engine/scenario_files.h"
#include "fuzz/generate/features.h"
#include "reference/model/predict.h"
#include "scenario/parts.h"
#include "scenario/shape_text.h"

#include <map>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

using Situations = std::vector<std::size_t>;

// The model does not know which register an argument is in, so each signature is a situation too.
Situations situations_of(const Scenario& scenario, const reference::Profile& profile,
                         std::map<std::string, std::size_t>& signatures) {
  std::vector<std::uint8_t> counters(feature_count);
  Reach reach;
  reference::predict(scenario, profile, observe_features(counters, reach).get());
  Situations situations;
  for (std::size_t index = 0; index < counters.size(); ++index) {
    situations.insert(situations.end(), counters[index] != 0 ? 1 : 0, index);
  }
  for (const Step& step : scenario.steps) {
    if (const auto* declare = std::get_if<Declare>(&step.action)) {
      const auto known = signatures.emplace(print(declare->shape), signatures.size()).first;
      situations.push_back(feature_count + known->second);
    }
  }
  return situations;
}

Verdict verdict_on(const Scenario& scenario, Triage& triage) {
  const reference::Prediction prediction = reference::predict(scenario, triage.profile());
  return judge(scenario, triage.profile(), prediction,
               triage.bench().quick().run_once(scenario, prediction, {}));
}

} // namespace

std::vector<SuiteCase> choose_cases(const std::vector<SuiteCase>& candidates,
                                    const reference::Profile& profile) {
  std::map<std::string, std::size_t> signatures;
  std::vector<Situations> unreached;
  for (const SuiteCase& candidate : candidates) {
    unreached.push_back(situations_of(candidate.scenario, profile, signatures));
  }
  std::vector<bool> is_reached(feature_count + signatures.size());
  // For each step, since a short case says more when it fails.
  const auto worth = [&](const Situations& own) {
    const SuiteCase& candidate = candidates[static_cast<std::size_t>(&own - unreached.data())];
    return static_cast<double>(own.size()) / static_cast<double>(count_steps(candidate.scenario));
  };
  std::vector<SuiteCase> chosen;
  while (!unreached.empty()) {
    const auto best = std::ranges::max_element(unreached, {}, worth);
    if (best->empty()) {
      break;
    }
    chosen.push_back(candidates[static_cast<std::size_t>(best - unreached.begin())]);
    for (const std::size_t situation : *best) {
      is_reached[situation] = true;
    }
    for (Situations& own : unreached) {
      std::erase_if(own, [&](std::size_t situation) { return is_reached[situation]; });
    }
  }
  std::ranges::sort(chosen, {}, &SuiteCase::name);
  return chosen;
}

Scenario without_excused_steps(Scenario scenario, const program::Dialect& dialect, Triage& triage) {
  const Examination examination = triage.examiner().examine(scenario, {});
  while (examination.has_failed() && !examination.seen && !scenario.steps.empty()) {
    const Verdict verdict = verdict_on(scenario, triage);
    if (!verdict.failed()) {
      break;
    }
    const auto step =
        static_cast<std::ptrdiff_t>(std::min(verdict.step, scenario.steps.size() - 1));
    scenario.steps.erase(scenario.steps.begin() + step);
    scenario = fit_for_suite(std::move(scenario), dialect, triage.profile());
  }
  return scenario;
}

std::vector<SuiteCase> known_cases(const program::Dialect& dialect, Triage& triage) {
  std::vector<SuiteCase> cases;
  for (const KnownEntry& entry : triage.known()) {
    if (entry.state != KnownEntry::State::fails) {
      continue;
    }
    Scenario fitted =
        fit_for_suite(load_scenario(entry.file, triage.profile()), dialect, triage.profile());
    const bool is_in_folder = entry.file.filename() == "minimal.scn";
    if (!fitted.steps.empty() && verdict_on(fitted, triage).failed()) {
      const std::string name =
          is_in_folder ? entry.file.parent_path().filename() : entry.file.stem();
      cases.push_back({"known-" + name, std::move(fitted), true});
    }
  }
  return cases;
}

} // namespace sendcheck::fuzz
