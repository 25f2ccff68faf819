// NSObject and Protocol. Their records are written out here, so that the runtime needs no
// Objective-C compiler, and are loaded like any other image's.

#include "../forward.h"
#include "autorelease.h"
#include "retain_counts.h"
#include "send.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>
#include <objc/sendcheck.h>

#include <array>
#include <cstdint>

using namespace sendcheck::runtime;

// Hidden names for the exported records keep two copies of this library off each other's.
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

id identity(id self, SEL) {
  return self;
}

void do_nothing(id, SEL) {}

BOOL say_no(id, SEL) {
  return NO;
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

template <class Function>
sendcheck_method method(const char* name, const char* types, Function* function) {
  return {name, types, reinterpret_cast<IMP>(reinterpret_cast<void*>(function))};
}

// Classes get their own copies, so that a category's instance method leaves them as they are.
template <StartOf Start>
auto methods_of_both_sides() {
  return std::array{
      method("self", "@16@0:8", identity),
      method("isProxy", "c16@0:8", say_no),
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

id retain(id self, SEL) {
  add_retain(self);
  return self;
}

void release(id self, SEL) {
  if (!drop_retain(self)) {
    send<"dealloc", void>(self);
  }
}

id autorelease(id self, SEL) {
  add_to_pool(self);
  return self;
}

auto instance_methods() {
  return std::array{
      method("init", "@16@0:8", identity),
      method(
          "dealloc", "v16@0:8", +[](id self, SEL) { object_dispose(self); }),
      method(
          "class", "#16@0:8", +[](id self, SEL) { return object_getClass(self); }),
      method("superclass", "#16@0:8", superclass<stated_class>),
      method("conformsToProtocol:", "c24@0:8@16", conforms_to<stated_class>),
      method(
          "copy", "@16@0:8", +[](id self, SEL) { return send<"copyWithZone:">(self, nullptr); }),
      method(
          "mutableCopy", "@16@0:8",
          +[](id self, SEL) { return send<"mutableCopyWithZone:">(self, nullptr); }),
      method("retain", "@16@0:8", retain),
      method("release", "Vv16@0:8", release),
      method("autorelease", "@16@0:8", autorelease),
      method(
          "retainCount", "Q16@0:8", +[](id self, SEL) { return retain_count(self); }),
  };
}

// Classes and protocols are never freed.
auto methods_of_immortals() {
  return std::array{
      method("retain", "@16@0:8", identity),
      method("release", "Vv16@0:8", do_nothing),
      method("autorelease", "@16@0:8", identity),
      method(
          "retainCount", "Q16@0:8", +[](id, SEL) { return ~NSUInteger{0}; }),
      method("dealloc", "v16@0:8", do_nothing),
      method("copy", "@16@0:8", identity),
      method("mutableCopy", "@16@0:8", identity),
  };
}

auto class_methods() {
  return std::array{
      method("load", "v16@0:8", do_nothing),
      method("initialize", "v16@0:8", do_nothing),
      method(
          "alloc", "@16@0:8", +[](Class self, SEL) { return objc_allocWithZone(self); }),
      method(
          "allocWithZone:", "@24@0:8^{_NSZone=}16",
          +[](Class self, SEL, NSZone*) { return class_createInstance(self, 0); }),
      method(
          "new", "@16@0:8", +[](Class self, SEL) { return objc_alloc_init(self); }),
      method("class", "#16@0:8", identity),
      method("superclass", "#16@0:8", superclass<as_class>),
      method("isSubclassOfClass:", "c24@0:8#16", descends_from<as_class>),
      method("conformsToProtocol:", "c24@0:8@16", conforms_to<as_class>),
      method("instancesRespondToSelector:", "c24@0:8:16", responds_to<as_class>),
      method("instanceMethodForSelector:", "^?24@0:8:16", method_for<as_class>),
      method("resolveClassMethod:", "c24@0:8:16", say_no),
      method("resolveInstanceMethod:", "c24@0:8:16", say_no),
  };
}

template <std::size_t... Sizes>
struct JoinedList {
  explicit JoinedList(const std::array<sendcheck_method, Sizes>&... parts) {
    sendcheck_method* end = methods;
    ((end = std::copy(parts.begin(), parts.end(), end)), ...);
  }
  sendcheck_method_list header{sizeof(sendcheck_method), (Sizes + ...)};
  sendcheck_method methods[(Sizes + ...)];
};

void define(sendcheck_class& record, sendcheck_class_description& description, sendcheck_class& isa,
            sendcheck_class* parent) {
  record = {reinterpret_cast<Class>(&isa), reinterpret_cast<Class>(parent), &_objc_empty_cache,
            nullptr, &description};
}

sendcheck_class_description describe(const char* name, std::uint32_t flags, std::uint32_t size,
                                     sendcheck_method_list* methods) {
  const std::uint32_t start = flags == SENDCHECK_CLASS_ROOT ? 0 : size;
  return {flags, start, size, nullptr, name, methods, nullptr, nullptr, nullptr, nullptr};
}

__attribute__((constructor(101))) void load_ns_object() {
  static JoinedList instance_side(instance_methods(), methods_of_both_sides<stated_class>());
  static JoinedList class_side(class_methods(), methods_of_immortals(),
                               methods_of_both_sides<object_getClass>());
  static JoinedList protocol_side(methods_of_immortals());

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

  constexpr std::uint32_t root = SENDCHECK_CLASS_ROOT;
  constexpr std::uint32_t meta = SENDCHECK_CLASS_META;
  static std::array descriptions{
      describe("NSObject", root, sizeof(objc_object), &instance_side.header),
      describe("NSObject", root | meta, sizeof(sendcheck_class), &class_side.header),
      describe("Protocol", 0, sizeof(objc_object), &protocol_side.header),
      describe("Protocol", meta, sizeof(sendcheck_class), nullptr)};
  descriptions[0].protocols = descriptions[1].protocols = &protocols.header;
  descriptions[0].ivars = &ivars.header;

  sendcheck_class& object = sendcheck_object_class;
  sendcheck_class& object_meta = sendcheck_object_meta;
  define(object, descriptions[0], object_meta, nullptr);
  define(object_meta, descriptions[1], object_meta, &object);
  define(sendcheck_protocol_class, descriptions[2], sendcheck_protocol_meta, &object);
  define(sendcheck_protocol_meta, descriptions[3], object_meta, &object_meta);

  void* classes[] = {&object, &sendcheck_protocol_class};
  void* protocol_table[] = {&protocol};
  sendcheck_image image{};
  image.size = sizeof image;
  image.classes = {std::begin(classes), std::end(classes)};
  image.protocols = {std::begin(protocol_table), std::end(protocol_table)};
  sendcheck_load_image(&image);
}

} // namespace
