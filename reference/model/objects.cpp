// Objects, their associations and their counts. Numbers are the rules of docs/dispatch-rules.md.
#include "reference/model/model.h"

#include "scenario/parts.h"

#include <set>
#include <utility>

namespace sendcheck::reference {

using namespace scenario;

void Model::create_object(ClassId name, ClassId made_as, Instance::Kind kind) {
  Class& cls = named(made_as);
  by_name_[index_of(name)] = &objects_.emplace_back(Instance{name, &cls, &cls.instance, kind});
  observer_.named(objects_.back());
}

// 55
void Model::perform(const NewObject& step) {
  create_object(step.target, step.made_as, Instance::Kind::named);
}

// 57
void Model::perform(const NewTagged& step) {
  create_object(step.target, step.made_as, Instance::Kind::tagged);
}

// 55, 56
void Model::perform(const Destroy& step) {
  Instance& target = instance(step.target);
  target.state = Instance::State::destroyed;
  disown_all(target);
}

// 56
void Model::perform(const Associate& step) {
  instance(step.target).associations[step.key.selector] =
      step.value == no_class ? nullptr : &instance(step.value);
}

void Model::perform(const GetAssociation& step) {
  const Instance* value = instance(step.target).associations[step.key.selector];
  if (value != nullptr && value->state == Instance::State::destroyed) {
    refuse("the associated object has been destroyed");
  }
  record({.kind = Event::Kind::value,
          .self = value != nullptr ? Receiver{Receiver::Kind::instance, value->name}
                                   : Receiver{Receiver::Kind::none},
          .detail = index_of(Relation::association)});
}

// 56: the new value is retained before the old one is released.
void Model::perform(const Own& step) {
  Instance& target = instance(step.target);
  Instance* value = step.value == no_class ? nullptr : &instance(step.value);
  pinned_.push_back(&target);
  if (value != nullptr) {
    ++value->owners;
    count(*value, retain_selector);
  }
  disown(std::exchange(target.owned[step.key.selector], value));
}

void Model::perform(const Dissociate& step) {
  Instance& target = instance(step.target);
  pinned_.push_back(&target);
  target.associations.clear();
  disown_all(target);
}

void Model::disown(Instance* value) {
  if (value != nullptr) {
    --value->owners;
    count(*value, release_selector);
  }
}

// 56
void Model::disown_all(Instance& owner) {
  const std::size_t events_before = prediction_.trace.size();
  std::set<const Instance*> released;
  for (const auto& [key, value] : std::exchange(owner.owned, {})) {
    if (value != nullptr && value->kind != Instance::Kind::tagged) {
      released.insert(value);
    }
    disown(value);
  }
  if (released.size() > 1 && prediction_.trace.size() != events_before) {
    refuse("the order in which '" + scenario_.names[owner.name] +
           "' releases different objects is open, and here it would show");
  }
}

// 58
void Model::perform(const AddCounting& step) {
  has_counting_ = named(step.target).is_counted = true;
  attach(named(step.target),
         std::to_array<Entry>({{{Side::instance, retain_selector}, runtime_imp},
                               {{Side::instance, release_selector}, runtime_imp},
                               {{Side::meta, alloc_selector}, runtime_imp}}));
}

bool Model::is_counting(Found method) {
  return method.imp() == runtime_imp && method.list().origin != nullptr &&
         is<AddCounting>(method.list().origin->action);
}

// 58, 59: the call does what the message would. True if that is left to the runtime's own method.
bool Model::reaches_own_method(Object receiver, Node& start, SelectorId selector) {
  const Found found = look_up_for(receiver, start, selector);
  if (found && is_counting(found)) {
    return true;
  }
  if (!found) {
    refuse_for("no-retain-without-method");
  } else if (found.imp() == runtime_imp) {
    refuse("the runtime's empty +initialize cannot serve as '" + scenario_.names[selector] + '\'');
  } else if (found.holder->owner->is_counted) {
    refuse_for("no-override-in-counted-class");
  }
  enter(found ? found.imp() : no_imp, receiver, selector, no_selector);
  return false;
}

void Model::count(Instance& target, SelectorId selector) {
  if (target.kind == Instance::Kind::tagged) {
    return; // 57
  }
  const bool is_counted = reaches_own_method(object_of(target), *target.isa, selector);
  if (is_counted && target.state != Instance::State::live) {
    refuse('\'' + scenario_.names[target.name] + "' has lost its last reference");
  } else if (is_counted && selector == retain_selector) {
    ++target.extra_retains;
  } else if (is_counted && target.extra_retains != 0) {
    --target.extra_retains;
  } else if (is_counted) {
    target.state = Instance::State::deallocating;
    send(object_of(target), *target.isa, dealloc_selector, no_selector);
  }
}

void Model::perform(const Retain& step) {
  count(instance(step.target), retain_selector);
}

void Model::perform(const Release& step) {
  count(instance(step.target), release_selector);
}

// 59
void Model::perform(const Alloc& step) {
  Class& target = named(step.target);
  if (reaches_own_method(receiver_for(step.target, Side::meta), target.meta, alloc_selector)) {
    report(Relation::class_of_new_object, &target.instance);
  }
}

} // namespace sendcheck::reference
