// Which steps may run from the first block on: those that have a meaning under every schedule.
#include "reference/model/model.h"

#include "reference/model/links.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <map>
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

/// The classes that are made from the first block on. Until its block ends, each is its maker's
/// alone, so that no other thread can tell when it came to be.
class NewClasses {
public:
  [[nodiscard]] bool are_named_by(const Action& action) const {
    bool is_named = is<LoadClass, Allocate>(action);
    for_each_name(action, [&](ClassId id, Role) { is_named = is_named || made_.contains(id); });
    return is_named;
  }

  void end_block() {
    for (auto& [id, made] : made_) {
      made.thread = 0;
    }
  }

  std::optional<std::string> admit(const Step& step) {
    const Action& action = step.action;
    const auto* send = std::get_if<Send>(&action);
    if (!is<LoadClass, Allocate, Register, LoadCategory, Add, Replace, Responds>(action) &&
        (send == nullptr || send->is_super())) {
      return "a class that is made once threads have started cannot be named by '" +
             std::string(keyword(action)) + '\'';
    }
    std::optional<std::string> cause;
    for_each_name(action, [&](ClassId id, Role) {
      const auto found = made_.find(id);
      if (found != made_.end() && found->second.thread != 0 &&
          found->second.thread != step.thread) {
        cause = "only the thread that makes a class can name it in the same block";
      } else if (found != made_.end() && found->second.is_finished == is<Register>(action)) {
        cause = "once threads have started, a class is registered once, and before any other use";
      }
    });
    if (!cause && is<LoadClass, Allocate, Register>(action)) {
      made_[target_of(action)] = {step.thread, !is<Allocate>(action)};
    }
    return cause;
  }

private:
  struct Made {
    std::uint32_t thread;
    bool is_finished;
  };
  std::map<ClassId, Made> made_;
};

} // namespace

void Model::make_later_classes(Outset& outset) {
  std::vector<Step> making;
  for (const Step& step : std::span(scenario_.steps).subspan(first_block(scenario_))) {
    if (is<LoadClass, Allocate, Register>(step.action)) {
      making.push_back({step.action});
    }
  }
  run_top_level(making);
  for (const Step& step : making) {
    const std::size_t index = index_of(target_of(step.action));
    outset.classes[index] = by_name_[index]->made_as;
  }
}

Outset Model::admit_concurrent_steps() {
  const auto steps = std::span(scenario_.steps).subspan(first_block(scenario_));
  Outset outset;
  for (const Instance* named : by_name_) {
    outset.classes.push_back(named != nullptr ? named->made_as : nullptr);
  }
  const auto refuse = [&](const Step& step, std::string cause) {
    prediction_.undefined.push_back({&step, std::move(cause)});
  };
  NewClasses new_classes;
  const auto admit = [&](const Step& step, bool is_in_body) {
    const bool is_about_new_class = !is_in_body && new_classes.are_named_by(step.action);
    if (auto cause = why_not_concurrent(step.action, is_in_body)) {
      refuse(step, std::move(*cause));
    } else if (is<LoadClass, Allocate>(step.action) &&
               outset.classes[index_of(target_of(step.action))] != nullptr) {
      refuse(step, "once threads have started, a new class needs a name that is free");
    } else if (is<Register>(step.action) && !is_about_new_class) {
      refuse(step,
             "a class that is allocated before the first concurrent block is registered there");
    } else if (is_about_new_class) { // The run in written order finds whatever else is wrong.
      if (auto misuse = new_classes.admit(step)) {
        refuse(step, std::move(*misuse));
      }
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

  if (const Difference* no_threads = quirks_.has("no-threads")) {
    prediction_.undefined.push_back(lacking(steps.front(), *no_threads));
  }
  if (steps.size() > limits::block_steps) {
    refuse(steps[limits::block_steps], "more than " + std::to_string(limits::block_steps) +
                                           " steps from the first concurrent block on");
  }
  for (const Step& step : steps.first(std::min(steps.size(), limits::block_steps))) {
    if (step.thread == 0) {
      new_classes.end_block();
    }
    admit(step, false);
  }
  for (const Body* body : bodies_in_reach(steps, classes_, bodies_)) {
    for (const Step& step : body->steps) {
      admit(step, true);
    }
  }

  // Under another schedule, a resolver may be asked what this one never asks it.
  const Difference* trusts = quirks_.has("no-resolver-no-with-method");
  trusts = trusts != nullptr ? trusts : quirks_.has("no-resolver-yes-without-method");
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
