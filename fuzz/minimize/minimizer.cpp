// The order of the passes. Every loop here ends with a round that changed nothing and depended
// only on the best scenario, which is why minimizing a result again returns it.
#include "fuzz/minimize/minimizer.h"

#include "fuzz/minimize/passes.h"
#include "scenario/threads.h"

#include <array>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace shrink;

namespace {

// A result this short is readable already, and pinning would add a step to it.
constexpr std::size_t short_enough = 6;

constexpr std::array<Rewrite, 9> structural_rewrites{
    unpack_image,  use_plainer_object,     use_plainer_signature,
    inline_bodies, fill_in_placeholders,   load_instead_of_allocating,
    merge_class,   fold_into_earlier_list, cut_superclass,
};

constexpr std::array<Rewrite, 10> normalizing_rewrites{
    use_plainer_step,         use_ordinary_selector,  use_usual_side,          merge_selectors,
    use_distinct_imp,         retarget_to_superclass, pad_instead_of_ordering, shrink_padding,
    move_definition_to_front, swap_neighbours,
};

void remove_in_bulk(Search& search) {
  slice(search);
  drop_bodies(search);
  drop_classes(search);
  drop_steps(search);
  drop_entries(search);
}

void apply_each(Search& search, std::span<const Rewrite> rewrites) {
  for (const Rewrite rewrite : rewrites) {
    apply_everywhere(search, rewrite);
  }
}

// Rewrites pay executions for every step, so they wait until removal has stopped finding steps.
void descend(Search& search) {
  while (!search.is_over()) {
    const Cost before = search.best().cost;
    remove_in_bulk(search);
    if (search.best().cost.steps < before.steps || search.is_over()) {
      continue;
    }
    apply_each(search, structural_rewrites);
    drop_selector_layout(search);
    apply_each(search, normalizing_rewrites);
    if (search.best().cost == before) {
      return;
    }
  }
}

/// Descends from a costlier form of the best scenario, for as long as that ends in a cheaper one.
void take_detours(Search& search, std::optional<Scenario> (*detour)(const Search&)) {
  for (std::optional<Scenario> start; !search.is_over() && (start = detour(search));) {
    Specimen before = search.best();
    if (search.start_from(std::move(*start))) {
      descend(search);
    }
    if (search.best().cost >= before.cost && !search.is_over()) {
      return search.return_to(std::move(before));
    }
  }
}

// A body that runs twice is shorter than its two runs, though each may then lose its trigger.
std::optional<Scenario> without_bodies(const Search& search) {
  constexpr std::size_t most_steps = 40;
  if (search.scenario().bodies.empty() || is_concurrent(search.scenario())) {
    return {};
  }
  Scenario flat = flattened(search.scenario(), search.profile());
  return flat.steps.size() <= most_steps ? std::optional(std::move(flat)) : std::nullopt;
}

std::optional<Scenario> pinned(const Search& search) {
  return search.best().cost.steps > short_enough
             ? std::optional(with_pinned_selectors(search.scenario(), search.profile()))
             : std::nullopt;
}

bool concerns_receiver(Symptom symptom) {
  return symptom == Symptom::wrong_receiver || symptom == Symptom::wrong_initialize ||
         symptom == Symptom::wrong_resolver;
}

Minimized with_outcome(Scenario scenario, const Verdict& verdict, std::size_t executions) {
  // A runtime can also crash after the last step, while it is torn down.
  if (verdict.step < scenario.steps.size()) {
    Step& failing = scenario.steps[verdict.step];
    Outcome outcome = outcome_of(failing.action, verdict.expected);
    if (!concerns_receiver(verdict.symptom)) {
      for (OutcomeItem& item : outcome) {
        item.self = no_class;
      }
    }
    failing.expected = std::move(outcome);
  }
  return {std::move(scenario), verdict, executions};
}

} // namespace

Minimized minimize(const Scenario& failing, const Verdict& verdict,
                   const reference::Profile& profile, const Check& check, const Goal& goal) {
  Search search(failing, verdict, profile, check, goal);
  if (!search.start_from(failing)) {
    // Every candidate is renamed, so a failure that depends on names is in none of them.
    return with_outcome(failing, verdict, search.executions());
  }
  descend(search);
  take_detours(search, without_bodies);
  take_detours(search, pinned);
  return with_outcome(search.scenario(), search.best().verdict, search.executions());
}

} // namespace sendcheck::fuzz
