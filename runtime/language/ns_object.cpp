// NSObject and Protocol.

#include "../forward.h"
#include "../realize.h"
#include "builtin_class.h"
#include "send.h"

#include <objc/objc-internal.h>

using namespace sendcheck::runtime;

extern "C" {
sendcheck_class sendcheck_object_class, sendcheck_object_meta;
sendcheck_class sendcheck_protocol_class, sendcheck_protocol_meta;
}

#define EXPORT_RECORD(record, symbol)                                                              \
  OBJC_EXPORT sendcheck_class exported_##record __asm__(symbol)                                    \
      __attribute__((alias("sendcheck_" #record)))

EXPORT_RECORD(object_class, "OBJC_CLASS_$_NSObject");
EXPORT_RECORD(object_meta, "OBJC_METACLASS_$_NSObject");
EXPORT_RECORD(protocol_class, "OBJC_CLASS_$_Protocol");
EXPORT_RECORD(protocol_meta, "OBJC_METACLASS_$_Protocol");

namespace {

// Where a query on a receiver starts.
using StartOf = Class (*)(id);

Class stated_class(id self) {
  return send<"class", Class>(self);
}

Class as_class(id self) {
  return reinterpret_cast<Class>(self);
}

template <StartOf Start>
Class superclass(id self, SEL) {
  return class_getSuperclass(Start(self));
}

template <StartOf Start>
BOOL is_exactly(id self, SEL, Class cls) {
  return Start(self) == cls;
}

template <StartOf Start>
BOOL descends_from(id self, SEL, Class ancestor) {
  Class cls = Start(self);
  while (cls != nullptr && cls != ancestor) {
    cls = class_getSuperclass(cls);
  }
  return cls != nullptr;
}

template <StartOf Start>
BOOL conforms_to(id self, SEL, Protocol* protocol) {
  Class cls = Start(self);
  while (cls != nullptr && !class_conformsToProtocol(cls, protocol)) {
    cls = class_getSuperclass(cls);
  }
  return cls != nullptr;
}

template <StartOf Start>
BOOL responds_to(id self, SEL, SEL selector) {
  return class_respondsToSelector(Start(self), selector);
}

void refuse_null(id self, SEL selector) {
  if (selector == nullptr) {
    send<"doesNotRecognizeSelector:", void>(self, selector);
    abort_unrecognized(self, selector);
  }
}

template <StartOf Start>
IMP method_for(id self, SEL, SEL selector) {
  refuse_null(self, selector);
  return class_getMethodImplementation(Start(self), selector);
}

template <class... Objects>
id perform_selector(id self, SEL, SEL selector, Objects... objects) {
  refuse_null(self, selector);
  return perform(self, selector, objects...);
}

// Classes get their own copies, so that a category's instance method leaves them as they are.
template <StartOf Start>
auto methods_of_both_sides() {
  return std::array{
      method("self", "@16@0:8", identity),
      method("isProxy", "c16@0:8", say<NO>),
      method("hash", "Q16@0:8", identity),
      method(
          "isEqual:", "c24@0:8@16", +[](id self, SEL, id other) -> BOOL { return self == other; }),
      method("isKindOfClass:", "c24@0:8#16", descends_from<Start>),
      method("isMemberOfClass:", "c24@0:8#16", is_exactly<Start>),
      method("respondsToSelector:", "c24@0:8:16", responds_to<Start>),
      method("methodForSelector:", "^?24@0:8:16", method_for<object_getClass>),
      method("performSelector:", "@24@0:8:16", perform_selector<>),
      method("performSelector:withObject:", "@32@0:8:16@24", perform_selector<id>),
      method("performSelector:withObject:withObject:", "@40@0:8:16@24@32",
             perform_selector<id, id>),
      method(
          "forwardingTargetForSelector:", "@24@0:8:16", +[](id, SEL, SEL) { return id{}; }),
      method(
          "doesNotRecognizeSelector:", "v24@0:8:16",
          +[](id self, SEL, SEL selector) { abort_unrecognized(self, selector); }),
  };
}

auto instance_methods() {
  return std::array{
      method("init", "@16@0:8", identity),
      method("dealloc", "v16@0:8", _objc_rootDealloc),
      method(
          "class", "#16@0:8", +[](id self, SEL) { return object_getClass(self); }),
      method("superclass", "#16@0:8", superclass<stated_class>),
      method("conformsToProtocol:", "c24@0:8@16", conforms_to<stated_class>),
      method(
          "copy", "@16@0:8", +[](id self, SEL) { return send<"copyWithZone:">(self, nullptr); }),
      method(
          "mutableCopy", "@16@0:8",
          +[](id self, SEL) { return send<"mutableCopyWithZone:">(self, nullptr); }),
      method("retain", "@16@0:8", _objc_rootRetain),
      method("release", "Vv16@0:8", _objc_rootRelease),
      method("autorelease", "@16@0:8", _objc_rootAutorelease),
      method("retainCount", "Q16@0:8", _objc_rootRetainCount),
      method("_tryRetain", "c16@0:8", _objc_rootTryRetain),
      method("_isDeallocating", "c16@0:8", _objc_rootIsDeallocating),
      method(
          "retainWeakReference", "c16@0:8",
          +[](id self, SEL) { return send<"_tryRetain", BOOL>(self); }),
      method(
          "allowsWeakReference", "c16@0:8",
          +[](id self, SEL) -> BOOL { return !send<"_isDeallocating", BOOL>(self); }),
  };
}

// A class or a protocol is its own copy.
auto methods_of_unique_objects() {
  return std::array{
      method("copy", "@16@0:8", identity),
      method("mutableCopy", "@16@0:8", identity),
      method("copyWithZone:", "@24@0:8^{_NSZone=}16", identity),
      method("mutableCopyWithZone:", "@24@0:8^{_NSZone=}16", identity),
  };
}

auto class_methods() {
  return std::array{
      method("load", "v16@0:8", do_nothing),
      method("initialize", "v16@0:8", empty_initialize),
      method("alloc", "@16@0:8", _objc_rootAlloc),
      method(
          "allocWithZone:", "@24@0:8^{_NSZone=}16",
          +[](Class self, SEL, void* zone) { return _objc_rootAllocWithZone(self, zone); }),
      method(
          "new", "@16@0:8", +[](Class self, SEL) { return objc_alloc_init(self); }),
      method("class", "#16@0:8", identity),
      method("superclass", "#16@0:8", superclass<as_class>),
      method("isSubclassOfClass:", "c24@0:8#16", descends_from<as_class>),
      method("conformsToProtocol:", "c24@0:8@16", conforms_to<as_class>),
      method("instancesRespondToSelector:", "c24@0:8:16", responds_to<as_class>),
      method("instanceMethodForSelector:", "^?24@0:8:16", method_for<as_class>),
      method("resolveClassMethod:", "c24@0:8:16", say<NO>),
      method("resolveInstanceMethod:", "c24@0:8:16", say<NO>),
  };
}

__attribute__((constructor(101))) void load_ns_object() {
  static JoinedList instance_side(instance_methods(), methods_of_both_sides<stated_class>());
  static JoinedList class_side(class_methods(), methods_of_immortals(), methods_of_unique_objects(),
                               methods_of_both_sides<object_getClass>());
  static JoinedList protocol_side(methods_of_immortals(), methods_of_unique_objects());

  static sendcheck_protocol protocol{nullptr, "NSObject", nullptr};
  static struct {
    sendcheck_protocol_list header{1};
    sendcheck_protocol* only = &protocol;
  } protocols;
  static std::uint32_t isa_offset = 0;
  static struct {
    sendcheck_ivar_list header{sizeof(sendcheck_ivar), 1};
    sendcheck_ivar isa{&isa_offset, "isa", "#", 3, sizeof(Class)};
  } ivars;

  static BuiltinClass root, protocol_class;
  sendcheck_class& object = sendcheck_object_class;
  root.define(object, sendcheck_object_meta, nullptr, "NSObject", &instance_side.header);
  root.meta_description.methods = &class_side.header;
  root.description.protocols = root.meta_description.protocols = &protocols.header;
  root.description.ivars = &ivars.header;
  protocol_class.define(sendcheck_protocol_class, sendcheck_protocol_meta, &object, "Protocol",
                        &protocol_side.header);

  void* classes[] = {&object, &sendcheck_protocol_class};
  void* protocol_table[] = {&protocol};
  sendcheck_image image{};
  image.size = sizeof image;
  image.classes = {std::begin(classes), std::end(classes)};
  image.protocols = {std::begin(protocol_table), std::end(protocol_table)};
  sendcheck_load_image(&image);
  load_block_classes();
}

} // namespace
