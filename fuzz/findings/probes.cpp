#include "fuzz/findings/probes.h"

#include "fuzz/minimize/history.h"
#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// With one IMP in two places, a step that takes the wrong one of them looks right.
Scenario with_distinct_imps(Scenario scenario) {
  const Scenario shared = scenario;
  const std::vector<const Body*> bodies = bodies_by_imp(shared);
  std::vector<bool> seen(bodies.size());
  std::size_t count = bodies.size();
  std::vector<Body> copies;
  for_each_step(scenario, [&](Step& step) {
    if (entries_of(step.action).empty()) {
      return;
    }
    for_each_part(step.action, [&](ImpId& imp) {
      const std::size_t old = index_of(imp);
      imp = seen[old] ? id_at<ImpId>(count++) : imp;
      if (seen[old] && bodies[old] != nullptr) {
        copies.push_back({imp, bodies[old]->steps});
      }
      seen[old] = true;
    });
  });
  scenario.bodies.insert(scenario.bodies.end(), copies.begin(), copies.end());
  return scenario;
}

Scenario ending_in(Scenario scenario, std::size_t steps_kept, const Send& send) {
  scenario.steps.resize(steps_kept, {send});
  scenario.steps.push_back({send});
  return scenario;
}

/// A send for each method that a step from `first` on reads or changes, in the class that it names.
std::vector<Send> methods_used(std::span<const shrink::Performed> history, std::size_t first) {
  std::vector<Send> sends;
  for (const shrink::Performed& performed : history) {
    if (performed.top_level < first || defined_by(performed.action) != no_class) {
      continue;
    }
    for_each_method(performed.action, [&](ClassId holder, Method method) {
      if (is_named(holder) && std::ranges::count(sends, Send{holder, method}) == 0) {
        sends.push_back({holder, method});
      }
    });
  }
  return sends;
}

} // namespace

Scenario with_root_unfolded(Scenario scenario) {
  auto* root = std::get_if<LoadClass>(&scenario.steps.front().action);
  if (root == nullptr) {
    return scenario;
  }
  const ClassId old_root = root->target;
  LoadClass above{id_at<ClassId>(scenario.names.classes.size())};
  scenario.names.classes.emplace_back();
  root->superclass = above.target;
  const auto moves_up = [](const Entry& entry) { return entry.method.side == Side::instance; };
  std::ranges::copy_if(root->entries, std::back_inserter(above.entries), moves_up);
  std::erase_if(root->entries, moves_up);
  for_each_step(scenario, [&](Step& step) {
    ClassId* holder = nullptr;
    for_each_part(step.action, Overloaded{[&](ClassId& name) { holder = &name; },
                                          [&](Method& method) {
                                            if (method.side == Side::instance &&
                                                holder != nullptr && *holder == old_root) {
                                              *holder = above.target;
                                            }
                                            method.side = is_hook(method.selector) ? method.side
                                                                                   : Side::instance;
                                          }});
  });
  scenario.steps.insert(scenario.steps.begin(), {above});
  return scenario;
}

std::vector<Probe> probes_for(const Failure& minimal, const Departure& start,
                              const reference::Profile& profile) {
  constexpr std::size_t most_steps = 16;
  const Scenario& scenario = minimal.scenario;
  const std::size_t failing = minimal.verdict.step;
  std::vector<Probe> probes;
  if (Scenario distinct = with_distinct_imps(scenario); distinct != scenario) {
    probes.push_back({std::move(distinct), false, [](const Form&) { return true; }});
  }
  if (failing >= scenario.steps.size()) {
    return probes;
  }
  if ((minimal.departure.history & root_method) != 0) {
    const auto is_of_both_sides = [](const Form& form) {
      return !form.departure.marks.contains(on_instance_side);
    };
    probes.push_back(
        {with_root_unfolded(first_steps(scenario, failing + 1)), true, is_of_both_sides});
  }
  // The failing step's own lookups, each as a plain send.
  const auto is_in_history = [history = start.history | same_imp](const Form& form) {
    return (form.departure.history & ~history) == 0;
  };
  for (const Send& lookup : lookups_of(scenario, minimal.verdict, profile)) {
    if (scenario.steps[failing].action != Action{lookup}) {
      probes.push_back({ending_in(scenario, failing, lookup), true, is_in_history});
    }
  }
  // An earlier change may have gone wrong unseen, in a method that the later steps use.
  const auto is_of_a_change = [](const Form& form) {
    return (form.departure.history & (attach | swizzle | reparent)) != 0;
  };
  const std::vector<shrink::Performed> history = shrink::history_of(scenario, profile);
  for (std::size_t step = 1; step < failing && failing <= most_steps; ++step) {
    for (const Send& send : methods_used(history, step)) {
      probes.push_back({ending_in(scenario, step + 1, send), true, is_of_a_change});
      if ((minimal.departure.history & root_method) != 0) {
        const auto is_of_any_side = [=](const Form& form) {
          return is_of_a_change(form) && !form.departure.marks.contains(on_instance_side);
        };
        probes.push_back({with_root_unfolded(probes.back().scenario), true, is_of_any_side});
      }
    }
  }
  return probes;
}

Scenario with_questions_before(Scenario scenario, std::size_t step) {
  for (Step& earlier : std::span(scenario.steps).first(std::min(step, scenario.steps.size()))) {
    if (const auto* send = std::get_if<Send>(&earlier.action); send && send->target != no_class) {
      earlier = {Responds{send->target, send->method}};
    }
  }
  return scenario;
}

} // namespace sendcheck::fuzz
