// Rewrites that bring the work of bodies to the top level, where it is easier to read and to drop.
#include "fuzz/minimize/history.h"
#include "fuzz/minimize/passes.h"

#include <algorithm>
#include <unordered_set>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

enum class Placement : std::uint8_t { instead, before, after, between_repeats };

void propose_inlined(Site& site, std::span<const Performed> moved, const Action& trigger,
                     Placement placement) {
  std::vector<Step> sequence;
  std::unordered_set<const Step*> sources;
  if (placement == Placement::after || placement == Placement::between_repeats) {
    sequence.push_back({trigger});
  }
  for (const Performed& performed : moved) {
    sequence.push_back({performed.action});
    sources.insert(performed.step);
  }
  if (placement == Placement::before || placement == Placement::between_repeats) {
    sequence.push_back({trigger});
  }

  Scenario& candidate = site.propose();
  for (std::size_t body = 0; body != candidate.bodies.size(); ++body) {
    candidate.bodies[body].steps.clear();
    for (const Step& step : site.scenario().bodies[body].steps) {
      if (!sources.contains(&step)) {
        candidate.bodies[body].steps.push_back(step);
      }
    }
  }
  const auto next = candidate.steps.erase(site.position_in(candidate));
  candidate.steps.insert(next, sequence.begin(), sequence.end());
}

void propose_each_placement(Site& site, std::span<const Performed> moved) {
  for (const Placement placement :
       {Placement::instead, Placement::before, Placement::after, Placement::between_repeats}) {
    propose_inlined(site, moved, site.action(), placement);
  }
  // A lookup that ran a hook may have had to leave a cache entry, which only a send does.
  std::optional<Method> looked_up;
  for_each_part(site.action(),
                [&](const Method& method) { looked_up = looked_up.value_or(method); });
  if (looked_up && defined_by(site.action()) == no_class) {
    const Send plain{target_of(site.action()), *looked_up};
    if (Action{plain} != site.action()) {
      propose_inlined(site, moved, plain, Placement::after);
      propose_inlined(site, moved, plain, Placement::between_repeats);
    }
  }
}

} // namespace

Scenario flattened(Scenario scenario, const reference::Profile& profile) {
  const std::vector<Performed> history = history_of(scenario, profile);
  std::vector<Step> steps;
  std::vector<const Performed*> running;
  // A send's own lookup follows the hooks that it runs, so it is repeated after their steps.
  const auto end_from = [&](std::size_t nesting, const Performed* last) {
    for (; !running.empty() && running.back()->nesting >= nesting; running.pop_back()) {
      if (running.back() != last && is<Send>(running.back()->action)) {
        steps.push_back({running.back()->action});
      }
    }
  };
  for (const Performed& performed : history) {
    end_from(performed.nesting, running.empty() ? nullptr : running.back());
    running.push_back(&performed);
    if (!is<Return>(performed.action)) {
      steps.push_back({performed.action});
    }
  }
  end_from(0, running.empty() ? nullptr : running.back());
  scenario.steps = std::move(steps);
  scenario.bodies.clear();
  return scenario;
}

void inline_bodies(Site& site) {
  if (!site.is_top_level() || site.scenario().bodies.empty()) {
    return;
  }
  std::vector<Performed> nested = history_of(site.scenario(), site.profile());
  std::erase_if(nested, [&](const Performed& performed) {
    return performed.top_level != site.index() || performed.nesting == 0 ||
           is<Return>(performed.action);
  });
  if (nested.empty()) {
    return;
  }
  propose_each_placement(site, nested);

  // A body that calls itself would otherwise only ever be unrolled into more steps.
  std::unordered_set<const Step*> seen;
  std::vector<Performed> first_runs;
  for (const Performed& performed : nested) {
    if (seen.insert(performed.step).second) {
      first_runs.push_back(performed);
    }
  }
  if (first_runs.size() != nested.size()) {
    propose_each_placement(site, first_runs);
  }
  if (first_runs.size() > 1) {
    for (std::size_t one = 0; one != std::min(first_runs.size(), partner_limit); ++one) {
      propose_each_placement(site, {&first_runs[one], 1});
    }
  }
}

void fill_in_placeholders(Site& site) {
  if (!mentions(site.action(), self_class) && !mentions(site.action(), current_selector)) {
    return;
  }
  std::vector<Action> fillings;
  for (const Performed& performed : history_of(site.scenario(), site.profile())) {
    if (performed.step == &site.step() && fillings.size() < partner_limit &&
        std::ranges::find(fillings, performed.action) == fillings.end()) {
      fillings.push_back(performed.action);
      site.propose_instead(performed.action);
    }
  }
}

} // namespace sendcheck::fuzz::shrink
