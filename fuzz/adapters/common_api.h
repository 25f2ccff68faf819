// The part of an adapter that is the same for every runtime with Apple's function names.
#pragma once

#include "fuzz/adapter.h"
#include "fuzz/adapters/records.h"
#include "support/library.h"

namespace sendcheck::fuzz {

/// A function of the runtime. Looking it up throws InputError, naming it, if it is missing.
template <class Signature>
class Function;

template <class Result, class... Arguments>
class Function<Result(Arguments...)> {
public:
  Function(const Library& library, const char* symbol)
      : function_(library.require<Result (*)(Arguments...)>(symbol)) {}
  Result operator()(Arguments... arguments) const { return function_(arguments...); }

private:
  Result (*function_)(Arguments...);
};

struct SuperRef {
  ObjectRef receiver;
  ClassRef start;
};

class CommonApi : public Adapter {
public:
  explicit CommonApi(Library library) : library_(std::move(library)) {}

  SelectorRef selector(const char* name) override { return register_name_(name); }
  const char* name_of(SelectorRef selector) override { return get_name_(selector); }
  ClassRef allocate(const char* name, ClassRef superclass) override {
    return allocate_(superclass, name, 0);
  }
  void register_pair(ClassRef target) override { register_(target); }
  ClassRef metaclass(ClassRef target) override { return *reinterpret_cast<ClassRef*>(target); }
  ObjectRef instantiate(ClassRef target) override { return records_.make(target); }
  bool add(ClassRef holder, SelectorRef selector, Imp imp) override {
    return add_(holder, selector, imp, method_types) != 0;
  }
  Imp replace(ClassRef holder, SelectorRef selector, Imp imp) override {
    return replace_(holder, selector, imp, method_types);
  }
  bool responds(ClassRef holder, SelectorRef selector) override {
    return responds_(holder, selector) != 0;
  }

protected:
  using Bool = signed char;
  static constexpr const char* method_types = "Q24@0:8:16";

  Library library_;
  Records records_;
  Function<ClassRef(ClassRef)> get_superclass_{library_, "class_getSuperclass"};
  Function<Imp(ClassRef, SelectorRef)> get_implementation_{library_,
                                                           "class_getMethodImplementation"};

private:
  Function<SelectorRef(const char*)> register_name_{library_, "sel_registerName"};
  Function<const char*(SelectorRef)> get_name_{library_, "sel_getName"};
  Function<ClassRef(ClassRef, const char*, std::size_t)> allocate_{library_,
                                                                   "objc_allocateClassPair"};
  Function<void(ClassRef)> register_{library_, "objc_registerClassPair"};
  Function<Bool(ClassRef, SelectorRef, Imp, const char*)> add_{library_, "class_addMethod"};
  Function<Imp(ClassRef, SelectorRef, Imp, const char*)> replace_{library_, "class_replaceMethod"};
  Function<Bool(ClassRef, SelectorRef)> responds_{library_, "class_respondsToSelector"};
};

} // namespace sendcheck::fuzz
