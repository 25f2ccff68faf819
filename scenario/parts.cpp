#include "scenario/parts.h"

namespace sendcheck::scenario {

// A list or an entry is the last field of its step.
template <class Field, class ActionType>
static auto* last_field(ActionType& action, Layout::Sort sort) {
  const auto fields = fields_of(action);
  return !fields.empty() && fields.back().sort == sort ? &field_at<Field>(action, fields.back())
                                                       : nullptr;
}

ClassId* superclass_of(Action& action) {
  const Role role = facts_of(action).classes[1];
  return role == Role::new_superclass || role == Role::superclass_or_none
             ? &field_at<ClassId>(action, fields_of(action)[1])
             : nullptr;
}

const ClassId* superclass_of(const Action& action) {
  return superclass_of(const_cast<Action&>(action));
}

std::vector<Entry>* list_of(Action& action) {
  return last_field<std::vector<Entry>>(action, Layout::Sort::entries);
}

std::span<const Entry> entries_of(const Action& action) {
  const auto* list = last_field<std::vector<Entry>>(action, Layout::Sort::entries);
  const Entry* one = last_field<Entry>(action, Layout::Sort::entry);
  return list != nullptr ? std::span(*list) : std::span(one, one != nullptr ? 1 : 0);
}

ImpId imp_for(std::span<const Entry> entries, Method method) {
  const auto found = std::ranges::find(entries, method, &Entry::method);
  return found == entries.end() ? no_imp : found->imp;
}

std::size_t count_steps(const Scenario& scenario) {
  std::size_t count = scenario.bodies.size();
  for_each_block(scenario, [&](const std::vector<Step>& steps) { count += steps.size(); });
  return count;
}

Action bound(Action action, ClassId self, SelectorId selector) {
  for_each_part(action, Overloaded{
                            [&](ClassId& id) { id = id == self_class ? self : id; },
                            [&](SelectorId& id) { id = id == current_selector ? selector : id; },
                        });
  return action;
}

Scenario first_steps(Scenario scenario, std::size_t count) {
  scenario.steps.resize(std::min(count, scenario.steps.size()));
  return scenario;
}

std::vector<const Body*> bodies_by_imp(const Scenario& scenario) {
  std::vector<const Body*> bodies(scenario.names.imps.size());
  for (const Body& body : scenario.bodies) {
    bodies[index_of(body.imp)] = &body;
  }
  return bodies;
}

} // namespace sendcheck::scenario
