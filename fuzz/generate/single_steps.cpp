// One random step of each kind.
#include "fuzz/generate/writer.h"

#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

Action Writer::step(StepKind kind, ClassId target, Method method) {
  const auto entries_with_method = [&] {
    std::vector<Entry> entries = some_entries(random_.one_in(3) ? 4 : 0);
    entries.push_back({method, some_imp()});
    std::swap(entries.back(), random_.pick(entries));
    return entries;
  };
  const auto parent = [&] {
    return sketch_.is_finished(target) && !random_.one_in(6) ? target : no_class;
  };
  switch (kind) {
  case StepKind::category:
    return LoadCategory{target, entries_with_method()};
  case StepKind::add:
    return Add{target, {method, some_imp()}};
  case StepKind::replace:
    return Replace{target, {method, some_imp()}};
  case StepKind::set:
    return Set{target, {method, some_imp()}};
  case StepKind::exchange:
    return exchange(target, method);
  case StepKind::reparent:
    return Reparent{target, new_superclass_for(target)};
  case StepKind::flush:
    return Flush{random_.one_in(5) ? no_class : target};
  case StepKind::constant:
    return Constant{target, random_.one_in(8) ? some_class()
                                              : sketch_.superclass(ancestor_or_self(target))};
  case StepKind::send:
    return Send{random_.one_in(40) ? no_class : target, method};
  case StepKind::lookup:
    return Send{random_.one_in(20) ? no_class : target, method, Route::lookup};
  case StepKind::call:
    return Send{target, method, Route::call};
  case StepKind::super:
    return Send{target, method, Route::super};
  case StepKind::raw_super:
    return Send{target, method, Route::raw_super};
  case StepKind::responds:
    return Responds{target, method};
  case StepKind::load_class:
    return LoadClass{new_class(), parent(), some_entries(4)};
  case StepKind::allocate:
    return Allocate{new_class(), parent()};
  case StepKind::register_class:
    for (const ClassId id : sketch_.classes()) {
      target = sketch_.is_finished(id) ? target : id;
    }
    return Register{target};
  case StepKind::dispose:
    return Dispose{target};
  case StepKind::pad_selectors:
    return PadSelectors{static_cast<std::uint32_t>(random_.between(1, 2U << random_.below(6)))};
  case StepKind::order_selectors:
    return OrderSelectors{{some_selector(), method.selector, some_selector()}};
  case StepKind::return_result:
    break;
  }
  return Return{random_.one_in(4)};
}

Action Writer::exchange(ClassId target, Method method) {
  const ClassId other = random_.one_in(3) ? some_class() : relative_of(target);
  const Method other_method = method_for(other);
  if (random_.one_in(2)) {
    return Exchange{target, method, other, other_method};
  }
  return Exchange{other, other_method, target, method};
}

Action Writer::some_step() {
  const ClassId target = some_class();
  const Method method = method_for(target);
  return step(weights_.pick(random_), target, method);
}

Action Writer::message(ClassId target, Method method) {
  const Action action = step(weights_.pick(random_, message_kinds), target, method);
  return sketch_.allows(action) ? action : Send{target, method};
}

Action Writer::change(ClassId target, Method method) {
  const Action action = step(weights_.pick(random_, change_kinds), target, method);
  return sketch_.allows(action) ? action : Replace{target, {method, some_imp()}};
}

Action Writer::body_step() {
  Action action = some_step();
  // A body may run many times, and these steps are defined only once.
  if (defined_by(action) != no_class || std::holds_alternative<Register>(action)) {
    return Return{random_.one_in(4)};
  }
  if (!sketch_.allows(action) && !std::holds_alternative<Return>(action)) {
    const ClassId target = some_class();
    action = Send{target, method_for(target)};
  }
  const bool keeps_classes =
      std::holds_alternative<Reparent>(action) || std::holds_alternative<Dispose>(action);
  const std::size_t self_odds = keeps_classes ? 12 : 2;
  for_each_part(action, Overloaded{
                            [&](ClassId& id) { id = random_.one_in(self_odds) ? self_class : id; },
                            [&](SelectorId& id) { id = random_.one_in(3) ? current_selector : id; },
                        });
  return action;
}

} // namespace sendcheck::fuzz
