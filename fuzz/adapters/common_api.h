// The part of an adapter that is the same for every runtime with Apple's function names.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/adapters/records.h"
#include "support/library.h"

namespace sendcheck::fuzz {

template <class Signature>
using Function = Signature*;

struct SuperRef {
  ObjectRef receiver;
  ClassRef start;
};

class CommonApi : public Adapter {
public:
  CommonApi(Library library, reference::Profile profile)
      : library_(std::move(library)), profile_(std::move(profile)) {}

  [[nodiscard]] const reference::Profile& profile() const override { return profile_; }

  [[nodiscard]] const void* code() const override { return library_.find("sel_registerName"); }

  SelectorRef selector(const char* name) override { return register_name_(name); }
  const char* name_of(SelectorRef selector) override { return get_name_(selector); }
  ClassRef allocate(const char* name, ClassRef superclass) override {
    return allocate_(superclass, name, 0);
  }
  void register_pair(ClassRef target) override { register_(target); }
  ClassRef metaclass(ClassRef target) override { return *reinterpret_cast<ClassRef*>(target); }
  ObjectRef instantiate(ClassRef target) override { return records_.make(target); }
  ClassRef class_of(ObjectRef instance, ClassRef /*made_as*/) override {
    return __atomic_load_n(static_cast<ClassRef*>(instance), __ATOMIC_ACQUIRE);
  }
  ClassRef set_class(ObjectRef instance, ClassRef other) override {
    return set_class_(instance, other);
  }
  bool add(ClassRef holder, SelectorRef selector, Imp imp) override {
    return add_(holder, selector, imp, method_types) != 0;
  }
  Imp replace(ClassRef holder, SelectorRef selector, Imp imp) override {
    return replace_(holder, selector, imp, method_types);
  }
  bool responds(ClassRef holder, SelectorRef selector) override {
    return responds_(holder, selector) != 0;
  }
  MethodRef find_method(ClassRef target, scenario::Side side, SelectorRef selector) override {
    return (side == scenario::Side::meta ? class_method_ : instance_method_)(target, selector);
  }
  Imp set(MethodRef method, Imp imp) override { return set_(method, imp); }
  void exchange(MethodRef left, MethodRef right) override { exchange_(left, right); }
  void dispose(ClassRef target) override { dispose_(target); }
  ClassRef reparent(ClassRef target, ClassRef superclass) override {
    return set_superclass_(target, superclass);
  }
  void flush(ClassRef target) override { flush_(target); }

protected:
  using Bool = signed char;
  static constexpr const char* method_types = "Q24@0:8:16";

  Library library_;
  reference::Profile profile_;
  Records records_;
  Function<ClassRef(ClassRef)> get_superclass_ = library_["class_getSuperclass"];
  Function<Imp(ClassRef, SelectorRef)> get_implementation_ =
      library_["class_getMethodImplementation"];

private:
  /// The symbol, or null if the profile says that the runtime lacks it.
  [[nodiscard]] const char* unless(reference::Quirk lack, const char* symbol) const {
    return profile_.has(lack) != nullptr ? nullptr : symbol;
  }

  Function<SelectorRef(const char*)> register_name_ = library_["sel_registerName"];
  Function<const char*(SelectorRef)> get_name_ = library_["sel_getName"];
  Function<ClassRef(ClassRef, const char*, std::size_t)> allocate_ =
      library_["objc_allocateClassPair"];
  Function<void(ClassRef)> register_ = library_["objc_registerClassPair"];
  Function<Bool(ClassRef, SelectorRef, Imp, const char*)> add_ = library_["class_addMethod"];
  Function<Imp(ClassRef, SelectorRef, Imp, const char*)> replace_ = library_["class_replaceMethod"];
  Function<Bool(ClassRef, SelectorRef)> responds_ = library_["class_respondsToSelector"];
  Function<MethodRef(ClassRef, SelectorRef)> instance_method_ =
      library_[unless("no-set", "class_getInstanceMethod")];
  Function<MethodRef(ClassRef, SelectorRef)> class_method_ =
      library_[unless("no-set", "class_getClassMethod")];
  Function<Imp(MethodRef, Imp)> set_ = library_[unless("no-set", "method_setImplementation")];
  Function<void(MethodRef, MethodRef)> exchange_ =
      library_[unless("no-exchange", "method_exchangeImplementations")];
  Function<void(ClassRef)> dispose_ = library_[unless("no-dispose", "objc_disposeClassPair")];
  Function<ClassRef(ClassRef, ClassRef)> set_superclass_ =
      library_[unless("no-reparent", "class_setSuperclass")];
  Function<ClassRef(ObjectRef, ClassRef)> set_class_ = library_["object_setClass"];
  Function<void(ClassRef)> flush_ = library_[unless("no-flush", "_objc_flush_caches")];
};

} // namespace sendcheck::fuzz
