// The sender's end of a message, and the steps that decide what is called.
#include "fuzz/execute/executor.h"

#include "scenario/shape_text.h"

#include <bit>

namespace sendcheck::fuzz {

using namespace scenario;

const Executor::Declared* Executor::declared(SelectorId selector) const {
  const auto found = declared_.find(selector);
  return found == declared_.end() ? nullptr : &found->second;
}

Returns Executor::returns_of(SelectorId selector) const {
  const Declared* types = declared(selector);
  return types != nullptr ? types->placement.returns : Returns::plainly;
}

void Executor::perform(const Declare& step) {
  const std::uint32_t number = type_numbers_.of(step.shape);
  const char* types = types_.emplace(method_encoding(step.shape), number).first->first.c_str();
  SelectorRef typed = adapter_.declare(intern(step.method.selector), types);
  if (typed == nullptr) {
    record(
        {.kind = Event::Kind::method, .selector = step.method.selector, .detail = unknown_types});
    typed = intern(step.method.selector);
  }
  declared_.insert_or_assign(step.method.selector,
                             Declared{&step.shape, Placement(step.shape), typed});
}

Imp Executor::imp_for_method(ImpId id, SelectorId selector) {
  const auto found = special_imps_.find(id);
  if (found == special_imps_.end()) {
    return imps_[id];
  }
  SpecialImp& special = found->second;
  if (special.selector != no_selector) {
    return special.imp;
  }
  special.selector = selector;
  if (!special.is_block) {
    return special.imp = adapter_.forwarder(returns_of(selector));
  }
  constexpr int is_global = 1 << 28, returns_in_memory = 1 << 29, has_types = 1 << 30;
  const Declared* types = declared(selector);
  special.descriptor = {
      0, sizeof(BlockRecord),
      strings_.emplace_back(block_encoding(types != nullptr ? *types->shape : CallShape()))
          .c_str()};
  const bool is_in_memory = returns_of(selector) == Returns::through_first_argument;
  special.block = {nullptr, is_global | has_types | (is_in_memory ? returns_in_memory : 0), 0,
                   imps_[id], &special.descriptor};
  special.imp = adapter_.block_imp(special.block);
  if (special.imp == nullptr || !adapter_.knows_block(special.imp, special.block)) {
    record({Event::Kind::wrong_result});
  }
  return special.imp;
}

ImpId Executor::id_of(Imp imp) const {
  for (const auto& [id, special] : special_imps_) {
    if (special.imp == imp && imp != nullptr) {
      return id;
    }
  }
  const ImpId id = imps_.id_of(imp);
  return is_named(id) && index_of(id) >= bodies_.size() ? runtime_imp : id;
}

ObjectRef Executor::receiver_for(ClassId id, Side side) {
  return id == no_class ? nullptr : side == Side::meta ? ref(id) : instance_of(id);
}

// `aim` finishes a Callee, for a selector with a signature. `send_plainly` is for one without.
template <class Aim, class SendPlainly>
void Executor::deliver(Message sent, Aim aim, SendPlainly send_plainly) {
  const InFlight in_flight(&sent);
  SelectorRef selector = intern(sent.selector);
  const bool is_to_nil = sent.receiver == nullptr;
  if (const Declared* types = declared(sent.selector)) {
    TypedCall call(types->placement, ++typed_calls_);
    sent.call = &call;
    Callee callee{nullptr, sent.receiver, types->typed};
    aim(callee, types->placement.returns);
    call.make(callee.function, callee.first, callee.second);
    if (const auto damage = is_to_nil ? call.damage_to_nil_result() : call.damage_to_result()) {
      record({.kind = Event::Kind::wrong_result, .detail = damage->packed()});
    } else if (is_to_nil) {
      record({Event::Kind::nil});
    }
    return;
  }
  last_returned = {};
  const std::uintptr_t result = send_plainly(selector);
  // The runtime's own empty +initialize returns nothing in particular, and leaves no event.
  const bool has_returned = last_returned == std::pair(sent.receiver, selector);
  if (is_to_nil) {
    record({result == 0 ? Event::Kind::nil : Event::Kind::wrong_result});
  } else if (has_returned && !is_hook(sent.selector) &&
             result != result_for(sent.receiver, sent.selector)) {
    record({Event::Kind::wrong_result});
  }
  last_returned = {};
}

void Executor::perform(const Send& step) {
  const Side side = step.method.side;
  Message sent{receiver_for(step.target, side), step.method.selector};
  ClassRef isa = nullptr;
  if (step.target != no_class && side == Side::meta) {
    isa = holder(step.target, side);
  } else if (step.target != no_class) {
    const LiveClass& target = classes_[index_of(step.target)];
    isa = target.kind == LiveClass::Kind::cls ? adapter_.class_of(sent.receiver, target.ref)
                                              : adapter_.class_of_object(sent.receiver);
    if (step.route == Route::send && ref(target.forwarding_target) != nullptr) {
      sent.forwarding_target = instance_of(target.forwarding_target);
    }
  }
  const auto aim = [&](Callee& callee, Returns returns) {
    // Only a compiled send has a typed selector. @selector() gives one without types.
    callee.second = step.route == Route::call ? intern(sent.selector) : callee.second;
    adapter_.aim(callee, step.route, isa, returns);
  };
  deliver(sent, aim, [&](SelectorRef selector) {
    return adapter_.send(step.route, sent.receiver, isa, selector);
  });
}

void Executor::perform(const Throw& /*step*/) {
  is_throwing_ = true;
  if (const Unwinding unwinding = adapter_.unwinding(); unwinding.personality != nullptr) {
    call_with_cleanup(unwinding, [&] { adapter_.throw_exception(); });
  } else {
    adapter_.throw_exception();
  }
}

void Executor::perform(const Redirect& step) {
  classes_[index_of(step.target)].forwarding_target = step.other;
}

void Executor::perform(const Save& step) {
  ClassRef start = holder(step.target, step.method.side);
  const SelectorId selector = step.method.selector;
  const Imp imp = adapter_.implementation(start, intern(selector), returns_of(selector));
  kept_[{start, selector}] = {imp, nullptr};
}

void Executor::perform(const Invoke& step) {
  const SelectorId selector = step.method.selector;
  const auto found = kept_.find({holder(step.target, step.method.side), selector});
  // A `method` that found nothing leaves nothing to call. So does a `save` that gave null, which
  // then shows as a missing call.
  if (found == kept_.end() || (found->second.imp == nullptr && found->second.method == nullptr)) {
    return;
  }
  const Kept kept = found->second;
  ObjectRef receiver = receiver_for(step.target, step.method.side);
  const auto aim = [&](Callee& callee, Returns returns) {
    callee.function = std::bit_cast<const void*>(kept.imp);
    if (kept.method != nullptr) {
      adapter_.aim(callee, kept.method, returns);
    }
  };
  deliver({receiver, selector}, aim, [&](SelectorRef plain) {
    Callee callee{nullptr, receiver, plain};
    aim(callee, Returns::plainly);
    return std::bit_cast<Imp>(callee.function)(receiver, static_cast<SelectorRef>(callee.second),
                                               nullptr);
  });
}

} // namespace sendcheck::fuzz
