// Rewrites that choose the plainest of several ways to say the same thing, so that different
// cases of one defect end in one text.
#include "fuzz/minimize/passes.h"

#include <algorithm>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

// Made-up ids are enough: the repair names them.
SelectorId unused_selector(const Scenario& scenario) {
  return id_at<SelectorId>(scenario.names.selectors.size());
}

ImpId unused_imp(const Scenario& scenario) {
  return id_at<ImpId>(scenario.names.imps.size());
}

/// The named selectors that no earlier step has, so that each is visited at one site only.
std::vector<SelectorId> selectors_introduced(const Site& site) {
  std::vector<bool> seen(site.scenario().names.selectors.size());
  std::vector<SelectorId> introduced;
  for_each_step(site.scenario(), [&](const Step& step) {
    for_each_part(step.action, [&](const Method& method) {
      if (is_named(method.selector) && !seen[index_of(method.selector)]) {
        seen[index_of(method.selector)] = true;
        if (&step == &site.step() && introduced.size() < partner_limit) {
          introduced.push_back(method.selector);
        }
      }
    });
  });
  return introduced;
}

// A root's instance method can serve as a hook, but nobody writes one that way.
Side usual_side(SelectorId selector) {
  return is_hook(selector) ? Side::meta : Side::instance;
}

template <class Predicate>
void move_to_usual_side(Scenario& scenario, Predicate is_moved) {
  for_each_step(scenario, [&](Step& step) {
    for_each_part(step.action, [&](Method& method) {
      method.side = is_moved(method.selector) ? usual_side(method.selector) : method.side;
    });
  });
}

void propose_as(Site& site, StepKind kind, ClassId target, Entry entry) {
  Action plainer = blank(kind);
  for_each_part(plainer, Overloaded{[&](ClassId& id) { id = target; },
                                    [&](Method& method) { method = entry.method; },
                                    [&](ImpId& imp) { imp = entry.imp; }});
  site.propose_instead(std::move(plainer));
}

} // namespace

void use_plainer_step(Site& site) {
  const Action& action = site.action();
  const std::span<const Entry> entries = entries_of(action);
  if (entries.size() > 1) {
    return;
  }
  for_each_method(action, [&](ClassId holder, Method method) {
    const Entry entry{method, entries.empty() ? unused_imp(site.scenario()) : entries[0].imp};
    for (const std::string_view keyword : facts_of(action).plainer) {
      if (const std::optional<StepKind> kind = kind_named(keyword)) {
        propose_as(site, *kind, holder, entry);
      }
    }
    // These two reach into the superclass, where a plainer step has to be made itself.
    const bool is_super = is<Send>(action) && std::get<Send>(action).is_super();
    if (const ClassId above = first_superclass(site.scenario(), holder);
        is_named(above) && (is_super || is<Set>(action))) {
      propose_as(site, is_super ? "send"_step : "replace"_step, above, entry);
    }
  });
}

void use_ordinary_selector(Site& site) {
  const SelectorId fresh = unused_selector(site.scenario());
  for (const SelectorId selector : selectors_introduced(site)) {
    if (!is_fixed(selector)) {
      continue;
    }
    substitute(site.propose(), selector, fresh);
    // If the runtime sent the hook during the last step, that step now has to send it itself.
    if (const ClassId receiver = target_of(site.scenario().steps.back().action);
        is_named(receiver)) {
      Scenario& candidate = site.propose();
      candidate.steps.back().action = Send{receiver, {Side::meta, selector}};
      substitute(candidate, selector, fresh);
    }
  }
  // A send that only has to start +initialize or to miss can use any selector.
  if (const auto* send = std::get_if<Send>(&site.action());
      send && is_hook(send->method.selector)) {
    site.propose_instead(Send{send->target, {send->method.side, fresh}, send->route});
  }
}

void use_usual_side(Site& site) {
  if (site.is_top_level() && site.index() == 0) {
    move_to_usual_side(site.propose(), [](SelectorId) { return true; });
    // Instance methods have a resolver of their own.
    Scenario& candidate = site.propose();
    move_to_usual_side(candidate, [](SelectorId) { return true; });
    substitute(candidate, resolve_class_selector, resolve_instance_selector);
  }
  for (const SelectorId selector : selectors_introduced(site)) {
    move_to_usual_side(site.propose(), [&](SelectorId any) { return any == selector; });
  }
  for_each_part(site.action_in(site.propose()),
                [](Method& method) { method.side = usual_side(method.selector); });
}

void merge_selectors(Site& site) {
  for (const SelectorId selector : selectors_introduced(site)) {
    const std::size_t end = std::min(index_of(selector), fixed_selector_count + partner_limit);
    for (std::size_t other = fixed_selector_count; other < end; ++other) {
      substitute(site.propose(), selector, id_at<SelectorId>(other));
    }
  }
}

void use_distinct_imp(Site& site) {
  const Scenario& scenario = site.scenario();
  std::vector<std::size_t> uses(scenario.names.imps.size());
  for_each_step(scenario, [&](const Step& step) {
    for (const Entry& entry : entries_of(step.action)) {
      ++uses[index_of(entry.imp)];
    }
  });
  const auto entries = entries_of(site.action());
  for (std::size_t chosen = 0, proposed = 0; chosen != entries.size(); ++chosen) {
    if (uses[index_of(entries[chosen].imp)] > 1 && proposed++ < partner_limit) {
      std::size_t position = 0;
      for_each_part(site.action_in(site.propose()),
                    [&](ImpId& imp) { imp = position++ == chosen ? unused_imp(scenario) : imp; });
    }
  }
}

// This is a bubble sort by cost, which is only affordable for what is already small.
void swap_neighbours(Site& site) {
  if (count_steps(site.scenario()) > 2 * partner_limit) {
    return;
  }
  if (site.index() != 0) {
    const auto second = site.position_in(site.propose());
    std::iter_swap(second - 1, second);
  }
  if (const std::size_t length = entries_of(site.action()).size(); length <= partner_limit) {
    for (std::size_t second = 1; second < length; ++second) {
      std::vector<Entry>& list = *list_of(site.action_in(site.propose()));
      std::swap(list[second - 1], list[second]);
    }
  }
  if (const auto* step = std::get_if<Exchange>(&site.action())) {
    site.propose_instead(Exchange{step->other, step->other_method, step->target, step->method});
  }
}

} // namespace sendcheck::fuzz::shrink
