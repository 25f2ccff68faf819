// What the steps do that change and message classes. Numbers are the rules of
// docs/dispatch-rules.md.
#include "reference/model/model.h"

#include "scenario/parts.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

Class& Model::create(ClassId name, ClassId superclass, Class::Origin origin) {
  Class& added = classes_.emplace_back(name, origin);
  link_new_class(added, superclass == no_class ? nullptr : &named(superclass));
  by_name_[index_of(name)] = &added.only;
  observer_.created(added);
  observer_.named(added.only);
  return added;
}

// 4, 31, 32: a new list goes in front, and empties the subtree's caches.
void Model::attach(Class& target, std::span<const Entry> entries) {
  for (const Side side : {Side::instance, Side::meta}) {
    MethodList list{step_, {}};
    for (const Entry& entry : entries) {
      if (entry.method.side == side) {
        const SelectorId selector = entry.method.selector;
        list.methods.push_back({selector, entry.imp, declared(selector).types});
      }
    }
    if (!list.methods.empty()) {
      target.side(side).lists.add(std::move(list));
      flush(target.side(side));
    }
  }
}

void Model::flush(Node& top) {
  for (Node* node : subtree(top)) {
    node->misses.clear();
  }
  observer_.changed(top, no_selector);
}

// 34
void Model::change_imp(Found method, ImpId imp) {
  method.imp() = imp;
  if (profile_.miss_memory == MissMemory::lossy) {
    for (Class& any : classes_) {
      misses_.flush_possible(any.instance);
      misses_.flush_possible(any.meta);
    }
  }
  observer_.changed(*method.holder, method.method().selector);
}

void Model::perform(const Allocate& step) {
  create(step.target, step.superclass, Class::Origin::allocated);
}

void Model::perform(const Register& step) {
  Class& target = named(step.target);
  target.origin = Class::Origin::registered;
  if (const Found load = find_own(target.meta, load_selector);
      load && is_named(load.imp()) && quirks_.has("register-calls-load")) {
    may_throw_ = false;
    schedule_load(class_loads_, target, std::array{Entry{load_method, load.imp()}});
  }
}

// 39
void Model::perform(const Dispose& step) {
  Class& target = named(step.target);
  if (target.origin == Class::Origin::compiled) {
    return;
  }
  for (Node* node : subtree(target.instance)) {
    node->owner->lost = &target;
  }
  if (target.instance.superclass == nullptr) {
    // 36: a class that has moved to another hierarchy still has this root's metaclass as isa.
    for (Class& other : classes_) {
      if (other.meta.isa == &target.meta) {
        for (Node* node : subtree(other.instance)) {
          node->owner->lost = &target;
        }
      }
    }
  }
  set_superclass(target.instance, nullptr);
  set_superclass(target.meta, nullptr);
}

// 31
void Model::perform(const Add& step) {
  Class& target = named(step.target);
  const Method method = step.entry.method;
  const bool adds = !find_own(target.side(method.side), method.selector);
  if (adds) {
    attach(target, {&step.entry, 1});
  }
  record({adds ? Event::Kind::yes : Event::Kind::no});
}

// 33
void Model::perform(const Replace& step) {
  Class& target = named(step.target);
  const Method method = step.entry.method;
  const Found own = find_own(target.side(method.side), method.selector);
  const ImpId old = own ? own.imp() : no_imp;
  if (own) {
    change_imp(own, step.entry.imp);
  } else {
    attach(target, {&step.entry, 1});
  }
  record({.kind = Event::Kind::old_imp, .imp = old});
}

void Model::perform(const Set& step) {
  const Method method = step.entry.method;
  Node& start = named(step.target).side(method.side);
  const Found found = look_up(start, method.selector, Purpose::get_method);
  const ImpId old = found ? found.imp() : no_imp;
  if (found) {
    change_imp(found, step.entry.imp);
  }
  record({.kind = Event::Kind::old_imp, .imp = old});
}

void Model::perform(const Exchange& step) {
  const auto get_method = [this](ClassId name, Method method) {
    return look_up(named(name).side(method.side), method.selector, Purpose::get_method);
  };
  const Found left = get_method(step.target, step.method);
  if (left) {
    in_use_.push_back(left.holder->owner);
  }
  const Found right = get_method(step.other, step.other_method);
  if (left && right && (is_counting(left) || is_counting(right))) {
    refuse("the runtime's own retain, release and alloc cannot be exchanged");
  } else if (left && right) {
    const ImpId left_imp = left.imp();
    change_imp(left, right.imp());
    change_imp(right, left_imp);
  }
}

// 36
void Model::perform(const Reparent& step) {
  Class& target = named(step.target);
  const ClassId old = target.instance.superclass->owner->name;
  for (const Side side : {Side::instance, Side::meta}) {
    set_superclass(target.side(side), &named(step.superclass).side(side));
    flush(target.side(side));
  }
  if (quirks_.has("reparent-moves-metaclass-isa")) {
    for (Node* node : subtree(target.meta)) {
      node->isa = named(step.superclass).meta.isa;
    }
  }
  if (quirks_.has("reparent-initializes") && old != step.superclass &&
      target.initialization != Class::Initialization::not_started) {
    const auto earlier = std::ssize(prediction_.trace);
    initialize(named(step.superclass));
    // Nothing says which superclass the target has while that runs.
    if (std::any_of(
            prediction_.trace.begin() + earlier, prediction_.trace.end(), [&](const Event& event) {
              return event.kind == Event::Kind::entered && bodies_[index_of(event.imp)] != nullptr;
            })) {
      prediction_.undefined.push_back(lacking(*step_, *quirks_.has("reparent-initializes")));
    }
  }
  record({.kind = Event::Kind::old_class,
          .self = {Receiver::Kind::class_object, old},
          .step = kind_of(step)});
}

// 37
void Model::perform(const Flush& step) {
  if (step.target != no_class) {
    flush(named(step.target).instance);
    flush(named(step.target).meta);
    return;
  }
  for (Class& any : classes_) {
    if (any.lost == nullptr && any.instance.superclass == nullptr) {
      flush(any.instance);
    }
  }
}

void Model::perform(const PadSelectors& step) {
  selector_count_ += step.count;
}

void Model::perform(const Send& step) {
  if (step.target == no_class) {
    record({Event::Kind::nil}); // 6
    return;
  }
  const SelectorId selector = step.method.selector;
  const Object receiver = receiver_for(step.target, step.method.side);
  // 62: the target that the receiver has as the send begins.
  Instance* const target = step.route == Route::send && receiver.instance != nullptr
                               ? receiver.instance->forwarding_target
                               : nullptr;
  const Found found = look_up_for(receiver, *start_of(instance(step.target), step), selector);
  const ImpId imp = found ? found.imp() : no_imp; // 27
  if (forwards(imp) && target != nullptr) {
    if (receiver.instance->forwarding_target != target) {
      refuse("the forwarding target changes while the message is on its way");
    }
    note_called(imp, selector);
    send_to_forwarding_target(*receiver.instance, selector);
  } else {
    enter(imp, receiver, selector, no_selector);
  }
}

void Model::perform(const Responds& step) {
  Node& start = named(step.target).side(step.method.side);
  const Found found = look_up(start, step.method.selector, Purpose::responds);
  record({found ? Event::Kind::yes : Event::Kind::no});
}

// 29: the new class is initialized first.
void Model::perform(const SetClass& step) {
  Class& next = named(step.other);
  pinned_.push_back(&instance(step.target));
  moved_.push_back(&named(step.target));
  if (!quirks_.has("setclass-skips-initialize")) {
    initialize(next);
  }
  const Node* old = std::exchange(instance(step.target).isa, &next.instance);
  record({.kind = Event::Kind::old_class,
          .self = {Receiver::Kind::class_object, old->owner->name},
          .step = kind_of(step)});
}

} // namespace sendcheck::reference
