// The runtime's own classes are written out as records, so that it needs no Objective-C compiler,
// and are loaded like any other image's.
#pragma once

#include <objc/runtime.h>
#include <objc/sendcheck.h>

#include <algorithm>
#include <array>

// Hidden names for the exported records keep two copies of this library off each other's.
extern "C" sendcheck_class sendcheck_object_class, sendcheck_object_meta;

namespace sendcheck::runtime {

inline id identity(id self, SEL) {
  return self;
}

inline void do_nothing(id, SEL) {}

template <BOOL Answer>
BOOL say(id, SEL) {
  return Answer;
}

template <class Function>
sendcheck_method method(const char* name, const char* types, Function* function) {
  return {name, types, reinterpret_cast<IMP>(reinterpret_cast<void*>(function))};
}

// For objects that are never freed.
inline auto methods_of_immortals() {
  return std::array{
      method("retain", "@16@0:8", identity),
      method("release", "Vv16@0:8", do_nothing),
      method("autorelease", "@16@0:8", identity),
      method(
          "retainCount", "Q16@0:8", +[](id, SEL) { return ~0UL; }),
      method("allowsWeakReference", "c16@0:8", say<YES>),
      method("retainWeakReference", "c16@0:8", say<YES>),
      method("_tryRetain", "c16@0:8", say<YES>),
      method("_isDeallocating", "c16@0:8", say<NO>),
      method("dealloc", "v16@0:8", do_nothing),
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

// What a class needs besides its two records.
struct BuiltinClass {
  sendcheck_class_description description, meta_description;

  // Fills in the records, for a subclass of `parent` that has no ivar but the isa.
  void define(sendcheck_class& record, sendcheck_class& meta, sendcheck_class* parent,
              const char* name, sendcheck_method_list* methods) {
    const auto as_class = [](sendcheck_class* any) { return reinterpret_cast<Class>(any); };
    const std::uint32_t root = parent == nullptr ? SENDCHECK_CLASS_ROOT : 0;
    description.flags = root;
    description.instance_size = sizeof(objc_object);
    description.instance_start = parent == nullptr ? 0 : description.instance_size;
    description.name = meta_description.name = name;
    description.methods = methods;
    meta_description.flags = root | SENDCHECK_CLASS_META;
    meta_description.instance_start = meta_description.instance_size = sizeof(sendcheck_class);
    record = {as_class(&meta), as_class(parent), &_objc_empty_cache, nullptr, &description};
    meta = {as_class(&sendcheck_object_meta), parent != nullptr ? parent->isa : as_class(&record),
            &_objc_empty_cache, nullptr, &meta_description};
  }
};

// Comes after NSObject is loaded.
void load_block_classes();

} // namespace sendcheck::runtime
