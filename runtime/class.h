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

// For the runtime's own classes that no name finds, and no list of classes has.
constexpr std::uint32_t unlisted_flag = 1U << 20;

struct AddedIvar {
  sendcheck_ivar ivar;
  std::uint32_t offset;
  std::string name;
  std::string type;
  std::shared_ptr<AddedIvar> older;
};

// Guarded by the runtime lock, except that the first three never change.
struct ClassState {
  Class self = nullptr;
  const Description* description = nullptr;
  Class instance_side = nullptr; // The class itself, or the class that a metaclass describes.

  // The realized classes whose superclass this is, as a doubly linked list.
  Class first_subclass = nullptr;
  Class next_sibling = nullptr;
  Class previous_sibling = nullptr;

  MethodLists methods;
  CacheStorage cache;

  std::int32_t version = 0;
  bool initialized = false; // The same on both sides of a pair.
};

struct Initializer;

// The state of a class, with that of its metaclass and what the two share.
struct PairState : ClassState {
  enum class Origin : std::uint8_t { compiled, under_construction, registered };

  ClassState meta; // Unused in a duplicate.
  // For the side that first caches something, so that a first send allocates nothing.
  Bucket first_table[first_capacity] = {};
  // Set from the sending of +initialize until the class counts as initialized.
  Initializer* initializer = nullptr;
  std::uint32_t position = 0; // Among the realized classes.
  Origin origin = Origin::compiled;
  bool first_table_is_taken = false;
  bool load_scheduled = false;
};

// Starts the one allocation of a class made at run time; its records and name follow.
struct AllocatedPair : PairState {
  Description own_description{};
  // Newest first. A duplicate shares those of its original.
  std::shared_ptr<AddedIvar> ivars;
};

constexpr std::uintptr_t realized_tag = 1;

inline bool is_realized(Class cls) {
  return (load_acquire(cls->data) & realized_tag) != 0;
}

inline ClassState& state_of(Class cls) {
  return *reinterpret_cast<ClassState*>(cls->data - realized_tag);
}

inline PairState& pair_of(Class cls) {
  return static_cast<PairState&>(state_of(state_of(cls).instance_side));
}

// Null for a compiled class, and for a metaclass.
inline AllocatedPair* allocated_pair(Class cls) {
  PairState& pair = pair_of(cls);
  return pair.self == cls && pair.origin != PairState::Origin::compiled
             ? static_cast<AllocatedPair*>(&pair)
             : nullptr;
}

inline bool is_under_construction(Class cls) {
  return pair_of(cls).origin == PairState::Origin::under_construction;
}

inline Table table_of(Class cls) {
  return {cls->cache_table, cls->cache_mask / sizeof(Bucket) + 1};
}

// Needs no lock, and works on an unrealized class.
inline const Description& description_of(Class cls) {
  const std::uintptr_t data = load_acquire(cls->data);
  return (data & realized_tag) != 0
             ? *reinterpret_cast<ClassState*>(data - realized_tag)->description
             : *reinterpret_cast<Description*>(data);
}

// Likewise. The metaclasses that are made at run time share one description, which has no name.
inline const char* name_of(Class cls) {
  const char* name = description_of(cls).name;
  return name != nullptr ? name : description_of(state_of(cls).instance_side).name;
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
