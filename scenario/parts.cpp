#include "scenario/parts.h"

namespace sendcheck::scenario {

Action blank(StepKind kind) {
  static const auto blanks = []<class... Kinds>(std::variant<Kinds...>*) {
    return std::array<Action, sizeof...(Kinds)>{Kinds{}...};
  }(static_cast<Action*>(nullptr));
  const auto first = std::ranges::upper_bound(step_table.first_rows, index_of(kind)) - 1;
  Action action = blanks[static_cast<std::size_t>(first - step_table.first_rows.begin())];
  if (auto* send = std::get_if<Send>(&action)) {
    send->route = static_cast<Route>(index_of(kind) - *first);
  }
  return action;
}

/// The step's first field of that type, or null.
template <class Field>
static Field* first_field(const Action& action) {
  Field* found = nullptr;
  const auto take = Overloaded{[&](Field& field) { found = found ? found : &field; }, [](auto&) {}};
  const auto each = [&](auto&... fields) { (take(fields), ...); };
  std::visit([&](auto& step) { std::apply(each, step.fields(step)); }, const_cast<Action&>(action));
  return found;
}

ClassId target_of(const Action& action) {
  const ClassId* target = first_field<ClassId>(action);
  return target != nullptr ? *target : no_class;
}

ClassId defined_by(const Action& action) {
  return facts_of(action).classes[0] == Role::fresh ? target_of(action) : no_class;
}

ClassId introduced_by(const Action& action) {
  return facts_of(action).classes[0] == Role::fresh_object ? target_of(action) : defined_by(action);
}

ClassId* superclass_of(Action& action) {
  return std::visit(
      [](auto& step) -> ClassId* {
        if constexpr (requires { step.superclass; }) {
          return &step.superclass;
        }
        return nullptr;
      },
      action);
}

const ClassId* superclass_of(const Action& action) {
  return superclass_of(const_cast<Action&>(action));
}

std::vector<Entry>* list_of(Action& action) {
  return first_field<std::vector<Entry>>(action);
}

std::span<const Entry> entries_of(const Action& action) {
  const auto* list = first_field<std::vector<Entry>>(action);
  const Entry* one = list == nullptr ? first_field<Entry>(action) : nullptr;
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
