// Sends, +initialize and resolvers. Numbers are the rules of docs/dispatch-rules.md.
#include "reference/model/model.h"

#include "scenario/limits.h"
#include "scenario/parts.h"

namespace sendcheck::reference {

using namespace scenario;

bool Model::send(Object receiver, Node& start, SelectorId selector, SelectorId resolving) {
  const Found found = look_up_for(receiver, start, selector);
  return enter(found ? found.imp() : no_imp, receiver, selector, resolving); // 27
}

Found Model::look_up_for(Object receiver, Node& start, SelectorId selector) {
  in_use_.push_back(receiver.of);
  pinned_.push_back(receiver.instance);
  const Found found = look_up(start, selector, Purpose::send);
  pinned_.pop_back();
  return found;
}

Found Model::look_up(Node& start, SelectorId selector, Purpose purpose) {
  in_use_.push_back(start.owner);
  const bool was_initialized = start.owner->is_initialized();
  if (purpose == Purpose::send ||
      (purpose == Purpose::responds && quirks_.has("responds-initializes"))) {
    initialize(*start.owner); // 7, 15: the start class, not the receiver's.
  }
  Found found = find_inherited(start, selector);
  if (found && declared_.contains(selector) && quirks_.has("types-select-methods")) {
    found = choose_by_types(start, selector);
  }
  observer_.searched(start, selector, found, purpose);
  if (!found && purpose != Purpose::probe && !quirks_.has("never-resolves") &&
      !(purpose == Purpose::responds && quirks_.has("responds-skips-resolver")) &&
      !(purpose == Purpose::get_method && quirks_.has("method-skips-resolver"))) {
    const Resolution resolution = decide_resolution(start, selector, purpose);
    observer_.resolution_started(start, selector, resolution);
    const Finally ended{[this] { observer_.resolution_ended(); }};
    if (resolution == Resolution::due || resolution == Resolution::chosen) {
      resolve(start, selector);
      // 22: the whole lookup is repeated. The resolver may have given a class that is still
      // being initialized a new superclass, whose turn it then is.
      if (purpose == Purpose::send) {
        initialize(*start.owner);
      }
      found = find_inherited(start, selector);
      observer_.searched(start, selector, found, Purpose::retry);
    } else if (resolution == Resolution::declined) {
      // A resolver step that finds no resolver leaves no event, but its probes are cached.
      misses_.lookup_possible(start.owner->meta, resolve_class_selector);
      misses_.lookup_possible(*start.isa, resolve_instance_selector);
    }
  }
  misses_.lookup_ended(start, selector, !found, was_initialized);
  return found;
}

void Model::initialize(Class& target) {
  if (target.is_initialized()) {
    return;
  }
  in_use_.push_back(&target);
  Node* const parent = target.instance.superclass;
  if (parent != nullptr) {
    initialize(*parent->owner); // 15
  }
  if (target.initialization != Class::Initialization::not_started) {
    return; // 18
  }
  target.initialization = Class::Initialization::running;
  observer_.initialization_started(target);
  // 20: an exception ends it too.
  const Finally ended{[&] {
    if (parent == nullptr || parent->owner->is_initialized()) {
      finish_initializing(target);
    } else {
      target.initialization = Class::Initialization::waiting; // 19
      parent->owner->waiting_subclasses.push_back(&target);
    }
    observer_.initialization_ended(target);
  }};
  if (!quirks_.has("initialize-only-if-present") ||
      find_inherited(target.meta, initialize_selector)) {
    // 16
    send({&target, Receiver::Kind::class_object}, target.meta, initialize_selector, no_selector);
  }
}

void Model::finish_initializing(Class& target) {
  target.initialization = Class::Initialization::done;
  for (Class* subclass : target.waiting_subclasses) {
    finish_initializing(*subclass);
  }
}

Resolution Model::decide_resolution(Node& start, SelectorId selector, Purpose purpose) {
  const Mark mark = misses_.mark(start, selector);
  if (purpose == Purpose::get_method || mark == Mark::absent) {
    return Resolution::due; // 47
  }
  if (mark == Mark::present) {
    return Resolution::remembered; // 44
  }
  // 46: the runtime left the step out if the very next thing it did was to report the miss.
  const std::size_t now = prediction_.trace.size();
  first_choice_ = first_choice_.value_or(now);
  if (now >= observed_.size()) {
    return Resolution::chosen;
  }
  const Event& next = observed_[now];
  // `save` reports nothing, and a message with a forwarding target goes on to that.
  const Instance* receiver = pinned_.empty() ? nullptr : pinned_.back();
  const bool is_silent =
      is<Save>(step_->action) ||
      (is<Send>(step_->action) && receiver != nullptr && receiver->forwarding_target != nullptr);
  const bool reported =
      is_silent ? next.resolving != selector || next.self.of != start.owner->name
                : next.kind == Event::Kind::no ||
                      (next.kind == Event::Kind::forwarded && next.selector == selector);
  return reported ? Resolution::declined : Resolution::chosen;
}

void Model::resolve(Node& start, SelectorId selector) {
  if (start.side == Side::meta) {
    send_resolver(start.owner->instance, resolve_class_selector, start, selector); // 23
    if (quirks_.has("no-metaclass-resolver") || look_up(start, selector, Purpose::probe)) {
      return;
    }
  }
  send_resolver(start, resolve_instance_selector, start, selector); // 23, 24
}

void Model::send_resolver(Node& receiver, SelectorId resolver, Node& start, SelectorId missing) {
  if (!look_up(*receiver.isa, resolver, Purpose::probe)) {
    return; // 25
  }
  const auto kind =
      receiver.side == Side::meta ? Receiver::Kind::metaclass_object : Receiver::Kind::class_object;
  const bool claims = send({receiver.owner, kind}, *receiver.isa, resolver, missing); // 30
  // 22: the result does not matter, except to a runtime that takes it at its word.
  const Difference* trusts = claims ? quirks_.has("no-resolver-yes-without-method")
                                    : quirks_.has("no-resolver-no-with-method");
  if (trusts != nullptr && claims != static_cast<bool>(find_inherited(start, missing))) {
    prediction_.undefined.push_back(lacking(*step_, *trusts));
  }
}

bool Model::enter(ImpId imp, Object self, SelectorId selector, SelectorId resolving) {
  if (imp == runtime_imp) {
    if (has_counting_ && is_fixed(selector) && !is_hook(selector)) {
      refuse("the runtime's own '" + scenario_.names[selector] +
             "' can be reached only by the step of that name");
    } else if (declared_.contains(selector)) {
      refuse("the runtime's empty +initialize cannot be called with a signature");
    }
    return true; // 17
  }
  note_called(imp, selector);
  imp = forwards(imp) ? no_imp : imp; // 28
  const auto kind = imp == no_imp ? Event::Kind::forwarded : Event::Kind::entered;
  record({kind, {self.kind, self.name()}, selector, resolving, imp});
  const Body* body = imp == no_imp ? nullptr : bodies_[index_of(imp)];
  if (++entries_in_step_ <= limits::bodies_per_step && body != nullptr) {
    return run_body(*body, {self.name(), resolving == no_selector ? selector : resolving});
  }
  return true;
}

void Model::record(const Event& event) {
  prediction_.trace.push_back(event);
  observer_.recorded(event);
}

} // namespace sendcheck::reference
