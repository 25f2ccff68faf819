// The part of an adapter for runtimes whose compiled code looks an IMP up, then calls it.
#pragma once

#include "fuzz/adapters/common_api.h"

namespace sendcheck::fuzz {

class LookupApi : public CommonApi {
public:
  using CommonApi::CommonApi;

  std::uintptr_t send(scenario::Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    return find(route, receiver, isa, selector, Returns::plainly)(receiver, selector, nullptr);
  }

  void aim(Callee& callee, scenario::Route route, ClassRef isa, Returns returns) override {
    callee.function = reinterpret_cast<const void*>(
        find(route, callee.first, isa, static_cast<SelectorRef>(callee.second), returns));
  }
  using CommonApi::aim;

protected:
  /// The type of `__objc_msg_forward2`: it returns the function that an unanswered send runs.
  using ForwardHook = Imp (*)(ObjectRef, SelectorRef);

  static ForwardHook hook_returning(Imp forward_handler) {
    static Imp handler;
    handler = forward_handler;
    return [](ObjectRef, SelectorRef) { return handler; };
  }

  virtual Imp find(scenario::Route route, ObjectRef receiver, ClassRef isa, SelectorRef selector,
                   Returns returns) {
    if (route == scenario::Route::call) {
      return implementation(isa, selector, returns);
    }
    const bool is_special =
        returns == Returns::through_first_argument && has_two_forward_handlers();
    if (route == scenario::Route::super || route == scenario::Route::raw_super) {
      SuperRef super{receiver, get_superclass_(isa)};
      return (is_special ? lookup_super_in_memory_ : lookup_super_)(&super, selector);
    }
    return (is_special ? lookup_in_memory_ : lookup_)(receiver, selector);
  }

private:
  Function<Imp(ObjectRef, SelectorRef)> lookup_ = library_["objc_msg_lookup"];
  Function<Imp(SuperRef*, SelectorRef)> lookup_super_ = library_["objc_msg_lookup_super"];
  Function<Imp(ObjectRef, SelectorRef)> lookup_in_memory_ = if_present("objc_msg_lookup_stret");
  Function<Imp(SuperRef*, SelectorRef)> lookup_super_in_memory_ =
      if_present("objc_msg_lookup_super_stret");
};

} // namespace sendcheck::fuzz
