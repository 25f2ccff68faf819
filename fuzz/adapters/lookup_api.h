// The part of an adapter for runtimes whose compiled code looks an IMP up, then calls it.
#pragma once

#include "fuzz/adapters/common_api.h"

namespace sendcheck::fuzz {

class LookupApi : public CommonApi {
public:
  using CommonApi::CommonApi;

  std::uintptr_t send(scenario::Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    return find(route, receiver, isa, selector)(receiver, selector, nullptr);
  }

protected:
  /// The type of `__objc_msg_forward2`: it returns the function that an unanswered send runs.
  using ForwardHook = Imp (*)(ObjectRef, SelectorRef);

  static ForwardHook hook_returning(Imp forward_handler) {
    static Imp handler;
    handler = forward_handler;
    return [](ObjectRef, SelectorRef) { return handler; };
  }

  /// A program gets a compiled class by name, and a runtime may link it only then.
  Function<ClassRef(const char*)> get_class_ = library_["objc_getClass"];

private:
  Imp find(scenario::Route route, ObjectRef receiver, ClassRef isa, SelectorRef selector) {
    if (route == scenario::Route::call) {
      return get_implementation_(isa, selector);
    }
    if (route == scenario::Route::super || route == scenario::Route::raw_super) {
      SuperRef super{receiver, get_superclass_(isa)};
      return lookup_super_(&super, selector);
    }
    return lookup_(receiver, selector);
  }

  Function<Imp(ObjectRef, SelectorRef)> lookup_ = library_["objc_msg_lookup"];
  Function<Imp(SuperRef*, SelectorRef)> lookup_super_ = library_["objc_msg_lookup_super"];
};

} // namespace sendcheck::fuzz
