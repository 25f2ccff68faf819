#pragma once

#include "scenario/parts.h"

namespace sendcheck::fuzz::evidence {

template <class Test>
bool any_step(const scenario::Scenario& scenario, Test test) {
  bool found = false;
  for_each_step(scenario, [&](const scenario::Step& step) { found = found || test(step.action); });
  return found;
}

template <class... Steps>
bool is(const scenario::Action& action) {
  return (std::holds_alternative<Steps>(action) || ...);
}

inline bool names_resolver(const scenario::Action& action) {
  return mentions(action, scenario::resolve_instance_selector) ||
         mentions(action, scenario::resolve_class_selector);
}

} // namespace sendcheck::fuzz::evidence
