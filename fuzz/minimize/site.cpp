#include "fuzz/minimize/site.h"

#include <algorithm>
#include <utility>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

void apply_everywhere(Search& search, Rewrite rewrite) {
  const Scenario& best = search.scenario();
  const auto has_step = [&](std::size_t block, std::size_t index) {
    return block < best.bodies.size() ? index < best.bodies[block].steps.size()
                                      : block == best.bodies.size() && index < best.steps.size();
  };
  const auto attempt = [&](Scenario& candidate) { return search.attempt(std::move(candidate)); };
  for (std::size_t block = 0; block <= best.bodies.size(); ++block) {
    for (std::size_t index = 0; has_step(block, index);) {
      Site site(search, block, index);
      rewrite(site);
      std::vector<Scenario> candidates = site.take_candidates();
      if (std::ranges::none_of(candidates, attempt)) {
        ++index;
      }
    }
  }
}

const Action* definition_of(const Scenario& scenario, ClassId name) {
  const Action* first = nullptr;
  for_each_step(scenario, [&](const Step& step) {
    if (first == nullptr && is_named(name) && defined_by(step.action) == name) {
      first = &step.action;
    }
  });
  return first;
}

Action* definition_of(Scenario& scenario, ClassId name) {
  return const_cast<Action*>(definition_of(std::as_const(scenario), name));
}

ClassId first_superclass(const Scenario& scenario, ClassId name) {
  const Action* definition = definition_of(scenario, name);
  return definition != nullptr ? *superclass_of(*definition) : no_class;
}

} // namespace sendcheck::fuzz::shrink
