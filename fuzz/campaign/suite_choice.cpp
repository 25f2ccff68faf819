#include "fuzz/campaign/suite_choice.h"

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

} // namespace

std::vector<SuiteCase> choose_cases(std::vector<SuiteCase> candidates,
                                    const reference::Profile& profile) {
  std::map<std::string, std::size_t> signatures;
  std::vector<Situations> unreached;
  for (const SuiteCase& candidate : candidates) {
    unreached.push_back(situations_of(candidate.scenario, profile, signatures));
  }
  std::vector<bool> is_reached(feature_count + signatures.size());
  const auto worth = [&](const Situations& own) {
    const SuiteCase& candidate = candidates[static_cast<std::size_t>(&own - unreached.data())];
    return std::pair(!own.empty() && !candidate.is_expected_to_fail, own.size());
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

} // namespace sendcheck::fuzz
