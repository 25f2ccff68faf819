// One random step of each kind.
#include "fuzz/generate/writer.h"

#include "fuzz/generate/shapes.h"
#include "scenario/parts.h"

#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

Action Writer::step(StepKind kind, ClassId target, Method method) {
  Action action = blank(kind);
  const Facts& facts = facts_of(kind);
  ClassId holder = target;
  const auto choose_class = [&](ClassId& id, Role role) {
    holder = id = class_as(role, facts, target);
  };
  // Only a step's first method is the given one.
  const auto choose_method = [&, is_first = true](Method& field) mutable {
    field = std::exchange(is_first, false) ? method : method_for(holder);
  };
  const auto choose_list = [&](std::vector<Entry>& entries) {
    entries = some_entries(!facts.is_change() || random_.one_in(3) ? 4 : 0);
    if (facts.is_change()) {
      entries.push_back({method, some_imp()});
      std::swap(entries.back(), random_.pick(entries));
    }
  };
  for_each_field(
      action,
      Overloaded{choose_class, choose_method, choose_list,
                 [&](Entry& entry) { entry = {method, some_imp()}; },
                 [&](ImpId& imp) { imp = new_imp(); },
                 [&](CallShape& shape) { shape = some_shape(random_, weights_.profile()); },
                 [&](std::vector<SelectorId>& ids) {
                   ids = {some_selector(), method.selector, some_selector()};
                 },
                 [&](std::uint32_t& count) {
                   count = static_cast<std::uint32_t>(random_.between(1, 2U << random_.below(6)));
                 },
                 [&](bool& result) { result = random_.one_in(4); }});
  if (auto* step = std::get_if<Exchange>(&action); step && random_.one_in(2)) {
    *step = {step->other, step->other_method, step->target, step->method};
  }
  return action;
}

ClassId Writer::class_as(Role role, const Facts& step, ClassId target) {
  switch (role) {
  case Role::subject:
    for (const ClassId id : step.keyword == "register" ? sketch_.classes() : Sketch::Classes{}) {
      target = sketch_.is_finished(id) ? target : id;
    }
    break;
  case Role::subject_or_nil:
    return random_.one_in(step.is_change() ? 5 : step.rank == 0 ? 40 : 20) ? no_class : target;
  case Role::fresh:
  case Role::fresh_object:
    return new_class();
  case Role::object:
    return some_object();
  case Role::object_or_nil:
    return random_.one_in(4) ? no_class : some_object();
  case Role::holder:
    return random_.one_in(5) ? target : some_object();
  case Role::mere_name:
  case Role::class_of_object:
    break;
  case Role::other:
    return random_.one_in(3) ? some_class() : relative_of(target);
  case Role::new_superclass:
    return new_superclass_for(target);
  case Role::superclass_or_none:
    return sketch_.is_finished(target) && !random_.one_in(6) ? target : no_class;
  case Role::fallback_or_none:
    return random_.one_in(8) ? some_class() : sketch_.superclass(ancestor_or_self(target));
  }
  return target;
}

Action Writer::some_step() {
  const ClassId target = sketch_.objects().empty() || !random_.one_in(4)
                             ? some_class()
                             : random_.pick(sketch_.objects());
  const Method method = method_for(target);
  return step(weights_.pick(random_), target, method);
}

Action Writer::message(ClassId target, Method method) {
  const Action action = step(weights_.pick(random_, &Facts::is_message), target, method);
  return sketch_.allows(action) ? action : Send{target, method};
}

Action Writer::change(ClassId target, Method method) {
  const Action action = step(weights_.pick(random_, &Facts::is_change), target, method);
  return sketch_.allows(action) ? action : Replace{target, {method, some_imp()}};
}

Action Writer::query(ClassId target, Method method) {
  constexpr std::array kinds{"methods"_step, "methods"_step, "methods"_step,   "method"_step,
                             "method"_step,  "links"_step,   "find"_step,      "classes"_step,
                             "classof"_step, "ivars"_step,   "protocols"_step, "audit"_step};
  return step(random_.pick(kinds), target, method);
}

Action Writer::body_step() {
  Action action = some_step();
  // A body may run many times, and these steps are defined only once.
  if (introduced_by(action) != no_class || is<Register>(action)) {
    return Return{random_.one_in(4)};
  }
  if (!sketch_.allows(action) && !facts_of(action).needs_body) {
    const ClassId target = some_class();
    action = Send{target, method_for(target)};
  }
  const bool keeps_classes = facts_of(action).has(relinks) || is<Dispose>(action);
  const std::size_t self_odds = keeps_classes ? 12 : 2;
  for_each_part(action, Overloaded{
                            [&](ClassId& id) { id = random_.one_in(self_odds) ? self_class : id; },
                            [&](SelectorId& id) { id = random_.one_in(3) ? current_selector : id; },
                        });
  return action;
}

} // namespace sendcheck::fuzz
