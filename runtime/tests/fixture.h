// Builds classes for the runtime's tests, and resets the runtime after each test.
#pragma once

#include <objc/message.h>
#include <objc/runtime.h>
#include <objc/sendcheck.h>

#include <gtest/gtest.h>

#include <deque>

template <class Function>
IMP imp(Function* function) {
  return reinterpret_cast<IMP>(function);
}

template <long Value>
long returns(id /*self*/, SEL /*selector*/) {
  return Value;
}

inline SEL sel(const char* name) {
  return sel_registerName(name);
}

template <class Result = long, class... Arguments>
Result send(void* receiver, SEL selector, Arguments... arguments) {
  using Typed = Result (*)(void*, SEL, Arguments...);
  return reinterpret_cast<Typed>(objc_msgSend)(receiver, selector, arguments...);
}

inline Class meta(Class cls) {
  return reinterpret_cast<id>(cls)->isa;
}

class Runtime : public testing::Test {
protected:
  // Before the members of a derived fixture register selectors.
  Runtime() { sendcheck_reset(); }
  void TearDown() override { sendcheck_reset(); }

  // A registered class. A root gets a +initialize, which would otherwise be forwarded.
  static Class allocate(const char* name, Class superclass = nullptr) {
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    if (superclass == nullptr) {
      class_addMethod(meta(cls), sel("initialize"), imp(returns<0>), "");
    }
    return cls;
  }

  template <class Function>
  static void set_class_method(Class cls, const char* name, Function* function) {
    class_replaceMethod(meta(cls), sel(name), imp(function), "");
  }

  // A root class as the compiler emits it, not loaded yet.
  Class compile_root(sendcheck_method_list* methods = nullptr) {
    Compiled& pair = compiled_.emplace_back();
    auto* cls = reinterpret_cast<Class>(&pair.cls);
    auto* metaclass = reinterpret_cast<Class>(&pair.meta);
    pair.description.name = pair.meta_description.name = "Compiled";
    pair.description.flags = SENDCHECK_CLASS_ROOT;
    pair.description.methods = methods;
    pair.meta_description.flags = SENDCHECK_CLASS_ROOT | SENDCHECK_CLASS_META;
    pair.cls = {metaclass, nullptr, &_objc_empty_cache, nullptr, &pair.description};
    pair.meta = {metaclass, cls, &_objc_empty_cache, nullptr, &pair.meta_description};
    return cls;
  }

  static Class load(Class cls) {
    void* table = cls;
    sendcheck_image image{};
    image.size = sizeof image;
    image.classes = {&table, &table + 1};
    sendcheck_load_image(&image);
    return cls;
  }

private:
  struct Compiled {
    sendcheck_class cls, meta;
    sendcheck_class_description description, meta_description;
  };

  std::deque<Compiled> compiled_;
};
