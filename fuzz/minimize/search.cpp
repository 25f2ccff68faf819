#include "fuzz/minimize/search.h"

#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

namespace sendcheck::fuzz::shrink {

using namespace scenario;

Search::Search(const Scenario& failing, const Verdict& verdict, const reference::Profile& profile,
               const Check& check, const Goal& goal)
    : original_(verdict), profile_(profile), check_(check), goal_(goal) {
  Scenario bare = failing;
  for_each_step(bare, [](Step& step) { step.expected.reset(); });
  Scenario canonical = bare;
  reference::make_defined(canonical, profile);
  // Equal texts are not enough: the verdict's ids must be the canonical ones too.
  if (canonical == bare) {
    verdicts_by_text_.emplace(print(canonical), verdict);
  }
}

bool Search::start_from(Scenario candidate) {
  reference::make_defined(candidate, profile_);
  Cost cost = cost_of(candidate);
  return move_if_failing(std::move(candidate), std::move(cost));
}

bool Search::attempt(Scenario candidate) {
  if (is_over_) {
    return false;
  }
  reference::make_defined(candidate, profile_);
  Cost cost = cost_of(candidate);
  return cost < best_.cost && move_if_failing(std::move(candidate), std::move(cost));
}

bool Search::move_if_failing(Scenario candidate, Cost cost) {
  const Verdict& verdict = verdict_of(candidate, cost.text);
  if (!verdict.failed() || (goal_.keeps_symptom && !verdict.same_failure(original_))) {
    return false;
  }
  best_ = {std::move(candidate), verdict, std::move(cost)};
  is_over_ = goal_.enough && goal_.enough(best_.scenario, verdict);
  // The cut is executed too, since it can renumber what bodies name.
  if (verdict.step + 1 < best_.scenario.steps.size()) {
    Scenario cut = best_.scenario;
    cut.steps.erase(cut.steps.begin() + static_cast<std::ptrdiff_t>(verdict.step + 1),
                    cut.steps.end());
    attempt(std::move(cut));
  }
  return true;
}

const Verdict& Search::verdict_of(const Scenario& candidate, const std::string& text) {
  const auto [known, is_new] = verdicts_by_text_.try_emplace(text);
  // A result that could not be replayed from its file would be of no use.
  if (is_new && !candidate.steps.empty() && std::holds_alternative<Scenario>(parse(text))) {
    ++executions_;
    known->second = check_(candidate);
  }
  return known->second;
}

} // namespace sendcheck::fuzz::shrink
