#include "fuzz/minimize/cost.h"

#include "scenario/parts.h"
#include "scenario/printer.h"

#include <algorithm>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

std::size_t sum_target_depths(const Scenario& scenario) {
  std::vector<std::size_t> depths(scenario.names.classes.size());
  const auto depth_of = [&](ClassId name) { return is_named(name) ? depths[index_of(name)] : 0; };
  const auto define = [&](const Step& step) {
    if (const ClassId name = defined_by(step.action); is_named(name)) {
      depths[index_of(name)] = depth_of(*superclass_of(step.action)) + 1;
    }
  };
  std::ranges::for_each(scenario.steps, define);
  for (const Body& body : scenario.bodies) {
    std::ranges::for_each(body.steps, define);
  }
  std::size_t sum = 0;
  for_each_step(scenario, [&](const Step& step) {
    for_each_part(step.action, [&](ClassId name) { sum += depth_of(name); });
  });
  return sum;
}

} // namespace

Cost cost_of(const Scenario& scenario) {
  Cost cost;
  cost.steps = count_steps(scenario);
  cost.body_steps = cost.steps - scenario.steps.size();
  cost.classes = scenario.names.classes.size();
  cost.selectors = scenario.names.selectors.size();
  for_each_step(scenario, [&](const Step& step) {
    cost.step_ranks += facts_of(step.action).rank;
    cost.entries += entries_of(step.action).size();
    for_each_part(step.action, Overloaded{
                                   [&](ClassId name) { cost.placeholders += name == self_class; },
                                   [&](const Method& method) {
                                     cost.placeholders += method.selector == current_selector;
                                     cost.hooks += is_fixed(method.selector);
                                     cost.odd_sides +=
                                         (method.side == Side::meta) != is_hook(method.selector);
                                   },
                               });
    if (const auto* pad = std::get_if<PadSelectors>(&step.action)) {
      cost.padding += pad->count;
    } else if (const auto* order = std::get_if<OrderSelectors>(&step.action)) {
      cost.padding += order->selectors.size();
    } else if (const auto* declare = std::get_if<Declare>(&step.action)) {
      cost.arguments += declare->shape.arguments.size();
      cost.type_ranks += index_of(declare->shape.result);
      for (const Type type : declare->shape.arguments) {
        cost.type_ranks += index_of(type);
      }
    }
  });
  cost.reused_imps = cost.entries - std::min(cost.entries, scenario.names.imps.size());
  cost.target_depths = sum_target_depths(scenario);
  for (std::size_t at = 0; at != scenario.steps.size(); ++at) {
    cost.definition_positions += defined_by(scenario.steps[at].action) != no_class ? at : 0;
  }
  cost.text = print(scenario);
  return cost;
}

} // namespace sendcheck::fuzz::shrink
