// Uniform access to what steps are made of, for code that does not care which step it has.
#pragma once

#include "scenario/scenario.h"

#include <span>
#include <string_view>
#include <type_traits>

namespace sendcheck::scenario {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// The word that starts the step.
std::string_view keyword(const Action& action);

/// The class that the step acts on or defines; `no_class` if there is none.
ClassId target_of(const Action& action);

/// The class that the step defines; `no_class` if there is none.
ClassId defined_by(const Action& action);

/// The superclass that the step gives its target, if it is a step that gives one.
ClassId* superclass_of(Action& action);
const ClassId* superclass_of(const Action& action);

/// The entries of a class or category.
std::vector<Entry>* list_of(Action& action);

/// Every METHOD=IMP in the step.
std::span<const Entry> entries_of(const Action& action);

/// Lines that the scenario takes when printed, and steps inside bodies.
std::size_t count_steps(const Scenario& scenario);

/// A body's step with `self` and `$sel` filled in.
Action bound(Action action, ClassId self, SelectorId selector);

/// Each IMP's body, or null.
std::vector<const Body*> bodies_by_imp(const Scenario& scenario);

/// Calls `visit` on each ClassId, SelectorId, ImpId and Method that it accepts, in written order.
template <class ActionType, class Visit>
void for_each_part(ActionType& action, Visit&& visit) {
  const auto offer = [&](auto& part) {
    if constexpr (std::is_invocable_v<Visit, decltype(part)>) {
      visit(part);
    }
  };
  const auto method = [&](auto& part) {
    offer(part);
    offer(part.selector);
  };
  const auto entry = [&](auto& part) {
    method(part.method);
    offer(part.imp);
  };
  std::visit(
      [&](auto& step) {
        if constexpr (requires { step.target; }) {
          offer(step.target);
        }
        if constexpr (requires { step.superclass; }) {
          offer(step.superclass);
        }
        if constexpr (requires { step.fallback; }) {
          offer(step.fallback);
        }
        if constexpr (requires { step.method; }) {
          method(step.method);
        }
        if constexpr (requires { step.other; }) {
          offer(step.other);
          method(step.other_method);
        }
        if constexpr (requires { step.entry; }) {
          entry(step.entry);
        }
        if constexpr (requires { step.entries; }) {
          for (auto& part : step.entries) {
            entry(part);
          }
        }
        if constexpr (requires { step.selectors; }) {
          for (auto& part : step.selectors) {
            offer(part);
          }
        }
      },
      action);
}

template <class Id>
bool mentions(const Action& action, Id id) {
  bool found = false;
  for_each_part(action, [&](const Id& part) { found = found || part == id; });
  return found;
}

/// Calls `visit` on each body's steps, then on the top-level steps.
template <class ScenarioType, class Visit>
void for_each_block(ScenarioType& scenario, Visit&& visit) {
  for (auto& body : scenario.bodies) {
    visit(body.steps);
  }
  visit(scenario.steps);
}

template <class ScenarioType, class Visit>
void for_each_step(ScenarioType& scenario, Visit&& visit) {
  for_each_block(scenario, [&](auto& steps) {
    for (auto& step : steps) {
      visit(step);
    }
  });
}

} // namespace sendcheck::scenario
