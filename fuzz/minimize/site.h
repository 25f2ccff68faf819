// One step of the best scenario, as the place where a rewrite proposes its candidates.
#pragma once

#include "fuzz/minimize/search.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz::shrink {

/// Rewrites that pair a step with others look at no more than this many, so that a scenario that
/// has to stay large costs a linear number of executions.
constexpr std::size_t partner_limit = 8;

class Site {
public:
  Site(const Search& search, std::size_t block, std::size_t index)
      : search_(search), block_(block), index_(index) {}

  [[nodiscard]] const scenario::Scenario& scenario() const { return search_.scenario(); }
  [[nodiscard]] const reference::Profile& profile() const { return search_.profile(); }
  [[nodiscard]] bool is_top_level() const { return block_ == scenario().bodies.size(); }
  [[nodiscard]] std::size_t index() const { return index_; }

  /// The steps around the site, in the scenario or in a copy of it.
  template <class ScenarioType>
  [[nodiscard]] auto& block_in(ScenarioType& copy) const {
    return is_top_level() ? copy.steps : copy.bodies[block_].steps;
  }
  [[nodiscard]] const scenario::Step& step() const { return block_in(scenario())[index_]; }
  [[nodiscard]] const scenario::Action& action() const { return step().action; }
  [[nodiscard]] scenario::Action& action_in(scenario::Scenario& copy) const {
    return block_in(copy)[index_].action;
  }
  [[nodiscard]] auto position_in(scenario::Scenario& copy) const {
    return block_in(copy).begin() + static_cast<std::ptrdiff_t>(index_);
  }

  /// Adds a copy of the scenario to the candidates, for the caller to edit before the next call.
  scenario::Scenario& propose() { return candidates_.emplace_back(scenario()); }
  void propose_instead(scenario::Action action) { action_in(propose()) = std::move(action); }
  scenario::Scenario& propose_without_step() {
    scenario::Scenario& candidate = propose();
    block_in(candidate).erase(position_in(candidate));
    return candidate;
  }
  void withdraw() { candidates_.pop_back(); }

  /// The site must not be used afterwards: its scenario may be about to change.
  std::vector<scenario::Scenario> take_candidates() { return std::move(candidates_); }

private:
  const Search& search_;
  std::size_t block_; ///< A body's index, or the number of bodies for the top level.
  std::size_t index_;
  std::vector<scenario::Scenario> candidates_;
};

using Rewrite = void (*)(Site&);

/// Tries the rewrite's candidates at each step, and stays at a step for as long as one is taken.
void apply_everywhere(Search& search, Rewrite rewrite);

/// The first step that defines the class, or null.
const scenario::Action* definition_of(const scenario::Scenario& scenario, scenario::ClassId name);
scenario::Action* definition_of(scenario::Scenario& scenario, scenario::ClassId name);

/// The superclass that the class is defined with; `no_class` if there is none.
scenario::ClassId first_superclass(const scenario::Scenario& scenario, scenario::ClassId name);

template <class Id>
void substitute(scenario::Scenario& scenario, Id from, Id to) {
  for_each_step(scenario, [&](scenario::Step& step) {
    for_each_part(step.action, [&](Id& id) { id = id == from ? to : id; });
  });
}

} // namespace sendcheck::fuzz::shrink
