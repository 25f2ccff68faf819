// Writing steps, and choosing their classes, selectors and IMPs.
#include "fuzz/generate/writer.h"

#include "scenario/images.h"
#include "scenario/parts.h"

#include <algorithm>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

IdCounts count_ids(const Scenario& scenario) {
  IdCounts counts;
  const auto cover = [](std::size_t& count, auto id) {
    count = is_named(id) ? std::max(count, index_of(id) + 1) : count;
  };
  for_each_step(scenario, [&](const Step& step) {
    for_each_part(step.action, Overloaded{[&](ClassId id) { cover(counts.classes, id); },
                                          [&](SelectorId id) { cover(counts.selectors, id); },
                                          [&](ImpId id) { cover(counts.imps, id); }});
  });
  for (const Body& body : scenario.bodies) {
    cover(counts.imps, body.imp);
  }
  return counts;
}

Writer::Writer(Scenario& scenario, std::size_t position, Random& random, const StepWeights& weights)
    : scenario_(scenario), position_(position), random_(random), weights_(weights),
      ids_(count_ids(scenario)) {
  std::vector<const Step*> members;
  const auto apply = [&](const Step* step) {
    if (sketch_.allows(step->action)) {
      sketch_.apply(step->action);
    }
  };
  // In an image, a class may be written before its superclass.
  bool is_in_image = false;
  for (const Step& step : earlier_steps()) {
    if (is_in_image && is<LoadClass, LoadCategory, BeginImage>(step.action)) {
      members.push_back(&step);
      continue;
    }
    if (is_in_image) {
      std::ranges::for_each(in_dependency_order(std::exchange(members, {})), apply);
    }
    is_in_image = is<BeginImage>(step.action);
    apply(&step);
  }
  std::ranges::for_each(in_dependency_order(members), apply);
  choose_vocabulary();
}

void Writer::choose_vocabulary() {
  constexpr std::array<std::size_t, 5> meta{0, 2, 4, 4, 8};
  constexpr std::array<std::size_t, 4> reused{0, 1, 2, 6};
  constexpr std::array<std::size_t, 5> allocated{0, 0, 1, 2, 7};
  meta_eighths_ = random_.pick(meta);
  reused_imp_eighths_ = random_.pick(reused);
  allocated_eighths_ = random_.pick(allocated);

  const std::size_t known = ids_.selectors - fixed_selector_count;
  for (std::size_t left = random_.between(1, random_.one_in(4) ? 8 : 3); left != 0; --left) {
    selectors_.push_back(known == 0 || random_.one_in(8)
                             ? new_selector()
                             : id_at<SelectorId>(fixed_selector_count + random_.below(known)));
  }
}

void Writer::write(Action action, std::size_t thread, std::uint32_t stop) {
  if (weights_.is_on(kind_of(action)) && sketch_.allows(action)) {
    sketch_.apply(action);
    const auto where = scenario_.steps.begin() + static_cast<std::ptrdiff_t>(position_++);
    scenario_.steps.insert(
        where, Step{std::move(action), {}, {}, static_cast<std::uint32_t>(thread), stop});
  }
}

ImpId Writer::imp_with_body(std::vector<Action> actions) {
  Body body{new_imp(), {}};
  for (Action& action : actions) {
    if (weights_.is_on(kind_of(action))) {
      body.steps.push_back({std::move(action)});
    }
  }
  return scenario_.bodies.emplace_back(std::move(body)).imp;
}

ClassId Writer::write_class(ClassId superclass, std::vector<Entry> entries) {
  const ClassId added = new_class();
  const bool can_allocate = weights_.is_on("allocate"_step) && weights_.is_on("register"_step);
  if (!can_allocate || random_.below(8) >= allocated_eighths_) {
    write(LoadClass{added, superclass, std::move(entries)});
    return added;
  }
  write(Allocate{added, superclass});
  for (const Entry& entry : entries) {
    write(Add{added, entry});
  }
  write(Register{added});
  return added;
}

void Writer::write_method(ClassId target, Entry entry) {
  if (sketch_.is_finished(target) && !random_.one_in(3)) {
    write(LoadCategory{target, {entry}});
  } else {
    write(Replace{target, entry});
  }
}

template <class Predicate>
ClassId Writer::class_where(Predicate fits, ClassId otherwise) {
  const Sketch::Classes& classes = sketch_.classes();
  const std::size_t first = classes.empty() ? 0 : random_.below(classes.size());
  for (std::size_t offset = 0; offset < classes.size(); ++offset) {
    if (const ClassId id = classes[(first + offset) % classes.size()]; fits(id)) {
      return id;
    }
  }
  return otherwise != no_class ? otherwise : write_class(no_class, some_entries(2));
}

ClassId Writer::some_class() {
  // The newest class is usually the deepest.
  if (!sketch_.classes().empty() && random_.one_in(3)) {
    return sketch_.classes().back();
  }
  return class_where([](ClassId) { return true; }, no_class);
}

ClassId Writer::finished_class() {
  return class_where([&](ClassId id) { return sketch_.is_finished(id); }, no_class);
}

ClassId Writer::write_object(ClassId made_as) {
  const ClassId added = new_class();
  write(NewObject{added, made_as});
  return sketch_.state(added) == Sketch::State::object ? added : made_as;
}

ClassId Writer::some_object() {
  return sketch_.objects().empty() || random_.one_in(6) ? write_object(finished_class())
                                                        : random_.pick(sketch_.objects());
}

ClassId Writer::new_superclass_for(ClassId target) {
  const ClassId excluded = random_.one_in(8) ? no_class : sketch_.superclass(target);
  return class_where(
      [&](ClassId id) {
        return id != excluded && sketch_.is_finished(id) && !sketch_.inherits(id, target);
      },
      no_class);
}

ClassId Writer::ancestor_or_self(ClassId target) {
  target = sketch_.state(target) == Sketch::State::object ? sketch_.superclass(target) : target;
  const Sketch::Classes chain = sketch_.chain(target);
  // In a long chain the far end would otherwise be chosen too seldom.
  if (random_.one_in(3)) {
    return chain[chain.size() - 1 - random_.below(std::min<std::size_t>(2, chain.size()))];
  }
  return random_.pick(chain);
}

ClassId Writer::relative_of(ClassId target) {
  const ClassId parent = sketch_.superclass(target);
  switch (random_.below(8)) {
  case 0:
    return target;
  case 1:
    return class_where([&](ClassId id) { return id != target && sketch_.inherits(id, target); },
                       target);
  case 2:
    return class_where([&](ClassId id) { return id != target && sketch_.superclass(id) == parent; },
                       target);
  default:
    return ancestor_or_self(target);
  }
}

Side Writer::some_side() {
  return random_.below(8) < meta_eighths_ ? Side::meta : Side::instance;
}

SelectorId Writer::some_selector() {
  return random_.pick(selectors_);
}

Method Writer::some_method() {
  return random_.one_in(16) ? some_hook() : Method{some_side(), some_selector()};
}

Method Writer::some_hook() {
  // On the instance side of a root, a hook still answers for classes (rule 2).
  return {random_.one_in(10) ? Side::instance : Side::meta,
          id_at<SelectorId>(random_.below(hook_selector_count))};
}

Method Writer::method_for(ClassId target) {
  const ClassId holder = ancestor_or_self(target);
  if (sketch_.methods(holder).empty() || random_.one_in(3)) {
    return some_method();
  }
  Method method = random_.pick(sketch_.methods(holder));
  if (is_hook(method.selector) && !random_.one_in(3)) {
    return some_method();
  }
  if (random_.one_in(sketch_.superclass(holder) == no_class ? 4 : 16)) {
    method.side = Side::meta;
  }
  return method;
}

ImpId Writer::some_imp() {
  // Distinct IMPs make a wrong answer visible; shared ones mislead a flush that goes by IMP.
  if (ids_.imps != 0 && random_.below(8) < reused_imp_eighths_) {
    return id_at<ImpId>(random_.below(ids_.imps));
  }
  return new_imp();
}

std::vector<Entry> Writer::some_entries(std::size_t most) {
  std::vector<Entry> entries(random_.between(0, most));
  for (Entry& entry : entries) {
    entry = {some_method(), some_imp()};
  }
  return entries;
}

} // namespace sendcheck::fuzz
