#include "scenario/parts.h"

#include <array>

namespace sendcheck::scenario {

std::string_view keyword(const Action& action) {
  static constexpr std::array routes{"send", "lookup", "call", "super", "rawsuper"};
  return std::visit(Overloaded{
                        [](const LoadClass&) { return "class"; },
                        [](const LoadCategory&) { return "category"; },
                        [](const Allocate&) { return "allocate"; },
                        [](const Register&) { return "register"; },
                        [](const Dispose&) { return "dispose"; },
                        [](const Add&) { return "add"; },
                        [](const Replace&) { return "replace"; },
                        [](const Set&) { return "set"; },
                        [](const Exchange&) { return "exchange"; },
                        [](const Reparent&) { return "reparent"; },
                        [](const Flush&) { return "flush"; },
                        [](const Constant&) { return "constant"; },
                        [](const PadSelectors&) { return "selectors"; },
                        [](const OrderSelectors&) { return "order"; },
                        [](const Send& send) { return routes.at(index_of(send.route)); },
                        [](const Responds&) { return "responds"; },
                        [](const Return&) { return "return"; },
                    },
                    action);
}

ClassId target_of(const Action& action) {
  return std::visit(
      [](const auto& step) {
        if constexpr (requires { step.target; }) {
          return step.target;
        }
        return no_class;
      },
      action);
}

ClassId defined_by(const Action& action) {
  const bool defines =
      std::holds_alternative<LoadClass>(action) || std::holds_alternative<Allocate>(action);
  return defines ? target_of(action) : no_class;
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
  return std::visit(
      [](auto& step) -> std::vector<Entry>* {
        if constexpr (requires { step.entries; }) {
          return &step.entries;
        }
        return nullptr;
      },
      action);
}

std::span<const Entry> entries_of(const Action& action) {
  return std::visit(
      [](const auto& step) -> std::span<const Entry> {
        if constexpr (requires { step.entries; }) {
          return step.entries;
        } else if constexpr (requires { step.entry; }) {
          return {&step.entry, 1};
        }
        return {};
      },
      action);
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

std::vector<const Body*> bodies_by_imp(const Scenario& scenario) {
  std::vector<const Body*> bodies(scenario.names.imps.size());
  for (const Body& body : scenario.bodies) {
    bodies[index_of(body.imp)] = &body;
  }
  return bodies;
}

} // namespace sendcheck::scenario
