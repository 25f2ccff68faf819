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
  bool is_new_name = defined_by(action) != no_class;
  bool names_fit = true;
  for_each_part(action, [&](ClassId id) {
    if (std::exchange(is_new_name, false)) {
      names_fit = state(id) == State::absent;
    } else if (id != no_class && !is_finished(id) && state(id) != State::allocated) {
      names_fit = false;
    }
  });
  const ClassId* parent = superclass_of(action);
  if (!names_fit || (parent != nullptr && *parent != no_class && !is_finished(*parent))) {
    return false;
  }
  const bool is_root = superclass(target) == no_class;
  if (facts_of(action).has(relinks)) {
    return !is_root && !inherits(*parent, target);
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
