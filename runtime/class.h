// A class record, and the state that realization hangs on it. A class and its metaclass form a
// pair, and are always registered, realized and destroyed together. Only a duplicate has no
// metaclass of its own.
#pragma once

#include "asm/offsets.h"
#include "base.h"
#include "cache.h"
#include "method_list.h"

#include <objc/message.h>
#include <objc/sendcheck.h>

#include <memory>
#include <optional>
#include <string>

// The runtime's view of a sendcheck_class.
struct objc_class {
  Class isa;
  Class superclass;
  sendcheck::runtime::Bucket* cache_table;
  std::uintptr_t cache_mask;
  std::uintptr_t data; // The description; once realized, the ClassState plus `realized_tag`.
};

static_assert(sizeof(objc_class) == sizeof(sendcheck_class));
static_assert(offsetof(objc_class, data) == offsetof(sendcheck_class, description));
static_assert(offsetof(objc_object, isa) == OBJECT_ISA);
static_assert(offsetof(objc_class, superclass) == CLASS_SUPERCLASS);
static_assert(offsetof(objc_class, cache_table) == CLASS_CACHE_TABLE);
static_assert(offsetof(objc_class, cache_mask) == CLASS_CACHE_MASK);
static_assert(offsetof(sendcheck_method, name) == METHOD_NAME);
static_assert(offsetof(sendcheck_method, imp) == METHOD_IMP);
static_assert(offsetof(objc_super, receiver) == SUPER_RECEIVER);
static_assert(offsetof(objc_super, super_class) == SUPER_CLASS);

namespace sendcheck::runtime {

using Description = sendcheck_class_description;

struct AddedIvar {
  sendcheck_ivar ivar;
  std::uint32_t offset;
  std::string name;
  std::string type;
};

// What the compiler would have emitted, for a class made at run time.
struct AllocatedClass {
  Description description{};
  std::string name;
  std::vector<std::shared_ptr<AddedIvar>> ivars; // Shared with duplicates of the class.
  bool registered = false;
};

// Guarded by the runtime lock, except that `description` never changes.
struct ClassState {
  const Description* description = nullptr;
  Class instance_side = nullptr; // The class itself, or the class that a metaclass describes.

  // The realized classes whose superclass this is, as a doubly linked list.
  Class first_subclass = nullptr;
  Class next_sibling = nullptr;
  Class previous_sibling = nullptr;

  MethodLists methods;
  CacheStorage cache;
  std::unique_ptr<AllocatedClass> allocated; // Null for a compiled class.

  bool initialized = false; // The same on both sides of a pair.
  bool load_scheduled = false;
  std::optional<int> version;

  [[nodiscard]] bool is_under_construction() const { return allocated && !allocated->registered; }
};

constexpr std::uintptr_t realized_tag = 1;

inline bool is_realized(Class cls) {
  return (load_acquire(cls->data) & realized_tag) != 0;
}

inline ClassState& state_of(Class cls) {
  return *reinterpret_cast<ClassState*>(cls->data - realized_tag);
}

// Needs no lock, and works on an unrealized class.
inline const Description& description_of(Class cls) {
  const std::uintptr_t data = load_acquire(cls->data);
  return (data & realized_tag) != 0
             ? *reinterpret_cast<ClassState*>(data - realized_tag)->description
             : *reinterpret_cast<Description*>(data);
}

inline bool is_metaclass(Class cls) {
  return (description_of(cls).flags & SENDCHECK_CLASS_META) != 0;
}

// The class whose metaclass the realized class `cls` has: itself, unless it is a duplicate.
inline Class original_of(Class cls) {
  return state_of(cls->isa).instance_side;
}

// The record of a class that is not realized and has cached nothing.
inline objc_class unrealized_record(Class isa, Class superclass, const Description* description) {
  return {isa, superclass, reinterpret_cast<Bucket*>(&_objc_empty_cache), 0,
          reinterpret_cast<std::uintptr_t>(description)};
}

} // namespace sendcheck::runtime
