// Which steps may run from the first block on: those that have a meaning under every schedule.
#include "reference/model/model.h"

#include "reference/model/links.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

namespace {

std::optional<std::string> why_not_concurrent(const Action& action, bool is_in_body) {
  const std::string word = '\'' + std::string(keyword(action)) + '\'';
  const WithThreads allowed = facts_of(action).threads;
  if (allowed == WithThreads::never) {
    return word + " must come before the first concurrent block";
  }
  if (is_in_body && allowed < WithThreads::in_bodies) {
    return word + " cannot stand in a body that may run once threads have started";
  }
  bool names_hook = false;
  for_each_part(action, [&](SelectorId selector) { names_hook = names_hook || is_hook(selector); });
  if (names_hook) {
    return "once threads have started, no step may name initialize, load or a resolver";
  }
  if (mentions(action, current_selector) && allowed < WithThreads::on_sel) {
    return "once threads have started, only 'add' and 'replace' take $sel";
  }
  if (mentions(action, self_class) && allowed < WithThreads::on_self) {
    return "once threads have started, only 'add', 'replace', 'send', 'lookup' and 'responds' "
           "take self";
  }
  return {};
}

// The bodies that `steps` may run. An IMP can only move between selectors that a step names.
std::set<const Body*> bodies_in_reach(std::span<const Step> steps, const std::deque<Class>& classes,
                                      const std::vector<const Body*>& bodies) {
  std::set<SelectorId> selectors{initialize_selector, resolve_instance_selector,
                                 resolve_class_selector};
  std::set<const Body*> reached;
  std::vector<std::span<const Step>> pending{steps};
  const auto reach = [&](ImpId imp) {
    const Body* body = is_named(imp) ? bodies[index_of(imp)] : nullptr;
    if (body != nullptr && reached.insert(body).second) {
      pending.emplace_back(body->steps);
    }
  };
  while (!pending.empty()) {
    for (const std::span<const Step> block : std::exchange(pending, {})) {
      for (const Step& step : block) {
        for_each_part(step.action, Overloaded{[&](SelectorId id) { selectors.insert(id); }, reach});
      }
    }
    for (const Class& any : classes) {
      for (const Node* node : {&any.instance, &any.meta}) {
        for (const MethodList& list : node->lists.all()) {
          for (const Definition& method : list.methods) {
            reach(selectors.contains(method.selector) ? method.imp : no_imp);
          }
        }
      }
    }
  }
  return reached;
}

// Whether a resolver says yes if, and only if, it has given the class the method.
bool is_truthful(const Body* resolver, Side side) {
  bool claims = true;
  bool gives = false;
  for (const Step& step : resolver != nullptr ? resolver->steps : std::span<const Step>()) {
    const auto* returned = std::get_if<Return>(&step.action);
    claims = returned != nullptr ? returned->result : claims;
    gives = gives || (is<Add, Replace>(step.action) && target_of(step.action) == self_class &&
                      entries_of(step.action)[0].method == Method{side, current_selector});
  }
  return claims == gives;
}

} // namespace

Outset Model::admit_concurrent_steps() {
  const auto steps = std::span(scenario_.steps).subspan(first_block(scenario_));
  Outset outset;
  for (const Instance* named : by_name_) {
    outset.classes.push_back(named != nullptr ? named->made_as : nullptr);
  }
  const auto refuse = [&](const Step& step, std::string cause) {
    prediction_.undefined.push_back({&step, std::move(cause)});
  };
  const auto admit = [&](const Step& step, bool is_in_body) {
    if (auto cause = why_not_concurrent(step.action, is_in_body)) {
      refuse(step, std::move(*cause));
    } else if (mentions(step.action, self_class)) {
      return; // What may take self is defined for any class.
    } else if (auto undefined = why_undefined(step.action)) {
      refuse(step, std::move(*undefined));
    } else if (auto lack = why_lacking(step, step.action)) {
      prediction_.undefined.push_back(std::move(*lack));
    } else if (const auto* reparent = std::get_if<Reparent>(&step.action)) {
      if (outset.links.lineage(named(reparent->superclass)).contains(&named(reparent->target))) {
        refuse(step, "with the other 'reparent' steps, this could make a superclass cycle");
      } else {
        outset.links.allow(named(reparent->target), named(reparent->superclass));
      }
    }
  };

  if (const Difference* no_threads = profile_.has("no-threads")) {
    prediction_.undefined.push_back(lacking(steps.front(), *no_threads));
  }
  if (steps.size() > limits::block_steps) {
    refuse(steps[limits::block_steps], "more than " + std::to_string(limits::block_steps) +
                                           " steps from the first concurrent block on");
  }
  for (const Step& step : steps.first(std::min(steps.size(), limits::block_steps))) {
    admit(step, false);
  }
  for (const Body* body : bodies_in_reach(steps, classes_, bodies_)) {
    for (const Step& step : body->steps) {
      admit(step, true);
    }
  }

  // Under another schedule, a resolver may be asked what this one never asks it.
  const Difference* trusts = profile_.has("no-resolver-no-with-method");
  trusts = trusts != nullptr ? trusts : profile_.has("no-resolver-yes-without-method");
  for (Class& any : classes_) {
    for (const Side side : {Side::instance, Side::meta}) {
      const Found found = find_inherited(any.meta, resolver_for(side).selector);
      if (trusts != nullptr && found && !is_truthful(bodies_[index_of(found.imp())], side)) {
        prediction_.undefined.push_back(lacking(steps.front(), *trusts));
        return outset;
      }
    }
  }
  return outset;
}

} // namespace sendcheck::reference
