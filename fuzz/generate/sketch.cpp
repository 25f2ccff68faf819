#include "fuzz/generate/sketch.h"

#include "scenario/parts.h"

#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

const Sketch::Class& Sketch::at(ClassId id) const {
  static const Class absent;
  return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : absent;
}

Sketch::Classes Sketch::chain(ClassId id) const {
  Classes found;
  for (; id != no_class; id = superclass(id)) {
    found.push_back(id);
  }
  return found;
}

bool Sketch::inherits(ClassId id, ClassId ancestor) const {
  while (id != no_class && id != ancestor) {
    id = superclass(id);
  }
  return id != no_class;
}

bool Sketch::allows(const Action& action) const {
  const ClassId target = target_of(action);
  bool names_fit = true;
  for_each_name(action, [&](ClassId id, Role role) {
    const bool is_object = state(id) == State::object;
    const bool is_class = is_finished(id) || state(id) == State::allocated;
    names_fit = names_fit &&
                (role == Role::fresh || role == Role::fresh_object     ? state(id) == State::absent
                 : role == Role::object || role == Role::object_or_nil ? is_object
                 : role == Role::mere_name                             ? !is_object
                 : role == Role::class_of_object                       ? is_finished(id)
                                                 : is_class || (is_object && !is<Dispose>(action)));
  });
  const ClassId* parent = superclass_of(action);
  if (!names_fit || (parent != nullptr && *parent != no_class && !is_finished(*parent))) {
    return false;
  }
  const bool is_root = superclass(target) == no_class;
  if (facts_of(action).has(relinks)) {
    return !is_root && state(target) != State::object && !inherits(*parent, target);
  }
  if (is<Dispose>(action) && state(target) != State::compiled) {
    return std::ranges::none_of(objects_, [&](ClassId object) { return inherits(object, target); });
  }
  return is<LoadCategory>(action) ? is_finished(target)
         : is<Register>(action)   ? state(target) == State::allocated
         : is<Send>(action)       ? !std::get<Send>(action).is_super() || !is_root
                                  : !facts_of(action).needs_body;
}

void Sketch::apply(const Action& action) {
  const ClassId target = target_of(action);
  if (!is_named(target)) {
    return;
  }
  if (by_id_.size() <= index_of(target)) {
    by_id_.resize(index_of(target) + 1);
  }
  Class& changed = by_id_[index_of(target)];
  if (defined_by(action) != no_class) {
    changed = {is<Allocate>(action) ? State::allocated : State::compiled};
    usable_.push_back(target);
  } else if (introduced_by(action) != no_class) {
    changed.state = State::object;
    for_each_part(action, [&](ClassId made_as) { changed.superclass = made_as; });
    objects_.push_back(target);
  } else if (is<Destroy>(action)) {
    changed.state = State::orphaned;
    std::erase(objects_, target);
  } else if (is<Register>(action)) {
    changed.state = State::registered;
  } else if (is<Dispose>(action) && changed.state != State::compiled) {
    dispose(target);
  }
  if (const ClassId* parent = superclass_of(action)) {
    changed.superclass = *parent;
  }
  for (const Entry& entry : entries_of(action)) {
    changed.methods.push_back(entry.method);
  }
}

void Sketch::dispose(ClassId id) {
  std::erase_if(usable_, [&](ClassId other) {
    const bool is_lost = inherits(other, id);
    if (is_lost) {
      by_id_[index_of(other)].state = State::orphaned;
    }
    return is_lost;
  });
  by_id_[index_of(id)] = {};
}

} // namespace sendcheck::fuzz
