// Uniform access to what steps are made of, for code that does not care which step it has.
#pragma once

#include "scenario/fields.h"
#include "scenario/scenario.h"

#include <algorithm>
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

// GCC 12's std::holds_alternative searches the variant's types at each call.
template <class... Kinds>
bool is(const Action& action) {
  return ((action.index() == index_of_kind<Kinds>) || ...);
}

/// The word that starts the step.
inline std::string_view keyword(const Action& action) {
  return facts_of(action).keyword;
}

/// The class that the step acts on or defines; `no_class` if there is none.
inline ClassId target_of(const Action& action) {
  const auto fields = fields_of(action);
  return !fields.empty() && fields[0].sort == Layout::Sort::name
             ? field_at<ClassId>(action, fields[0])
             : no_class;
}

/// The class that the step defines; `no_class` if there is none.
inline ClassId defined_by(const Action& action) {
  return facts_of(action).classes[0] == Role::fresh ? target_of(action) : no_class;
}

/// The class or object that the step defines; `no_class` if there is none.
inline ClassId introduced_by(const Action& action) {
  return facts_of(action).classes[0] == Role::fresh_object ? target_of(action) : defined_by(action);
}

/// The superclass that the step gives its target, if it is a step that gives one.
ClassId* superclass_of(Action& action);
const ClassId* superclass_of(const Action& action);

/// The entries of a class or category.
std::vector<Entry>* list_of(Action& action);

/// Every METHOD=IMP in the step.
std::span<const Entry> entries_of(const Action& action);

/// The IMP that the step's first entry for the method has; `no_imp` if there is none.
ImpId imp_for(std::span<const Entry> entries, Method method);

/// Lines that the scenario takes when printed, and steps inside bodies.
std::size_t count_steps(const Scenario& scenario);

/// A body's step with `self` and `$sel` filled in.
Action bound(Action action, ClassId self, SelectorId selector);

/// The scenario without its top-level steps from number `count` on.
Scenario first_steps(Scenario scenario, std::size_t count);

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
  const auto take_apart = [&](auto& part, const auto& again) -> void {
    using Part = std::remove_cvref_t<decltype(part)>;
    if constexpr (requires { part.begin(); }) {
      for (auto& item : part) {
        again(item, again);
      }
    } else if constexpr (std::is_same_v<Part, Entry>) {
      again(part.method, again);
      offer(part.imp);
    } else if constexpr (std::is_same_v<Part, Method>) {
      offer(part);
      offer(part.selector);
    } else if constexpr (std::is_same_v<Part, ClassId> || std::is_same_v<Part, SelectorId> ||
                         std::is_same_v<Part, ImpId>) {
      offer(part);
    }
  };
  for_each_field(action, [&](auto& field, auto... /*role*/) { take_apart(field, take_apart); });
}

/// Calls `visit(name, role)` on each class or object in the step, other than nil.
template <class Visit>
void for_each_name(const Action& action, Visit visit) {
  auto role = facts_of(action).classes.begin();
  for (const Layout::Field field : fields_of(action)) {
    if (field.sort == Layout::Sort::name) {
      if (const ClassId name = field_at<ClassId>(action, field); name != no_class) {
        visit(name, *role);
      }
      ++role;
    }
  }
}

/// Whether a name in this role must exist when its step starts.
constexpr bool must_exist(Role role) {
  return role != Role::fresh && role != Role::fresh_object && role != Role::mere_name;
}

/// Calls `visit(holder, method)` on each method that the step names, with the class before it.
template <class Visit>
void for_each_method(const Action& action, Visit visit) {
  ClassId holder = no_class;
  for_each_part(action, Overloaded{[&](ClassId name) { holder = name; },
                                   [&](Method method) { visit(holder, method); }});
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

template <class Test>
bool any_step(const Scenario& scenario, Test test) {
  bool found = false;
  for_each_step(scenario, [&](const Step& step) { found = found || test(step.action); });
  return found;
}

} // namespace sendcheck::scenario
