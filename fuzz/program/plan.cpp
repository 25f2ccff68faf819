#include "fuzz/program/plan.h"

#include "fuzz/program/needs.h"
#include "scenario/parts.h"

#include <algorithm>
#include <set>

namespace sendcheck::fuzz::program {

using namespace scenario;

Plan::Plan(const Scenario& scenario, const Spelling& spelling, Language language)
    : spelling_(spelling), lacks_argument_(scenario.names.selectors.size()),
      definitions_(scenario.names.classes.size()), start_classes_(scenario.names.classes.size()) {
  const Features needs = needs_of(scenario);
  if (language == Language::c || needs.contains("exact_methods") || needs.contains("images")) {
    return;
  }
  find_exchanged_selectors(scenario);
  for_each_step(scenario, [&](const Step& step) {
    if (const ClassId id = introduced_by(step.action); is_named(id)) {
      ++definitions_[index_of(id)];
    }
  });

  // The loader attaches everything, then calls each class's +load, then each category's.
  const std::vector<const Body*> bodies = bodies_by_imp(scenario);
  bool has_category_load = false;
  for (const Step& step : scenario.steps) {
    const bool is_class = is<LoadClass>(step.action);
    const ImpId load = imp_for(entries_of(step.action), load_method);
    if (!is_plain(step.action) || (is_class && load != no_imp && has_category_load)) {
      break;
    }
    load_at_start(step);
    ++leading_loads_;
    if (load != no_imp && bodies[index_of(load)] != nullptr) {
      break; // The body must not see the categories after it.
    }
    has_category_load = has_category_load || (!is_class && load != no_imp);
  }

  // A later class without +load does nothing until a step names it, or asks what classes there are.
  if (needs.contains("reports_classes")) {
    return;
  }
  for (const Step& step : std::span(scenario.steps).subspan(leading_loads_)) {
    if (is<LoadClass>(step.action) && is_plain(step.action) &&
        imp_for(entries_of(step.action), load_method) == no_imp) {
      load_at_start(step);
    }
  }
}

// A method that `exchange` may turn into a resolver has to be compiled with an argument.
void Plan::find_exchanged_selectors(const Scenario& scenario) {
  std::set<SelectorId> exchanged;
  for_each_step(scenario, [&](const Step& step) {
    if (const auto* exchange = std::get_if<Exchange>(&step.action)) {
      exchanged.insert({exchange->method.selector, exchange->other_method.selector});
    }
  });
  const bool any = exchanged.contains(current_selector);
  if (any || std::ranges::any_of(exchanged, is_resolver)) {
    for (std::size_t index = 0; index < lacks_argument_.size(); ++index) {
      lacks_argument_[index] = (any || exchanged.contains(id_at<SelectorId>(index))) &&
                               !scenario.names.selectors[index].ends_with(':');
    }
  }
}

bool Plan::is_plain(const Action& action) const {
  bool has_place = false;
  if (const auto* added = std::get_if<LoadClass>(&action)) {
    has_place = definitions_[index_of(added->target)] == 1 &&
                (added->superclass == no_class || start_class(added->superclass) != nullptr);
  } else if (const auto* category = std::get_if<LoadCategory>(&action)) {
    has_place = start_class(category->target) != nullptr;
  }
  std::set<std::pair<Side, SelectorId>> seen;
  return has_place && std::ranges::all_of(entries_of(action), [&](const Entry& entry) {
           const auto [side, selector] = entry.method;
           return spelling_.is_plain(selector) && !lacks_argument_[index_of(selector)] &&
                  seen.emplace(side, selector).second;
         });
}

void Plan::load_at_start(const Step& step) {
  start_steps_.insert(&step);
  if (const auto* added = std::get_if<LoadClass>(&step.action)) {
    start_classes_[index_of(added->target)] = added;
  }
}

} // namespace sendcheck::fuzz::program
