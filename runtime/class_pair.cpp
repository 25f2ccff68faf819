// Classes made at run time (rules 38 and 39).

#include "additions.h"
#include "class.h"
#include "class_table.h"
#include "hierarchy.h"
#include "initialize.h"
#include "realize.h"
#include "slots.h"

#include <objc/objc-internal.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace sendcheck::runtime;

namespace {

using Origin = PairState::Origin;

constexpr Description metaclass_description = [] {
  Description description{};
  description.flags = SENDCHECK_CLASS_META;
  description.instance_start = description.instance_size = sizeof(objc_class);
  return description;
}();

struct Allocation {
  AllocatedPair& pair;
  Class cls;
  Class meta;
};

Allocation allocate(const Description& description, const char* name, std::size_t extra_bytes) {
  constexpr std::size_t word = alignof(objc_class);
  const std::size_t record_size = sizeof(objc_class) + (extra_bytes + word - 1) / word * word;
  const std::size_t name_size = std::strlen(name) + 1;
  void* memory = extra_bytes > SIZE_MAX / 4
                     ? nullptr
                     : std::calloc(1, sizeof(AllocatedPair) + 2 * record_size + name_size);
  if (memory == nullptr) {
    fatal("cannot allocate a class with %zu extra bytes", extra_bytes);
  }
  char* records = static_cast<char*>(memory) + sizeof(AllocatedPair);
  auto* pair = new (memory) AllocatedPair;
  pair->origin = Origin::under_construction;
  pair->own_description = description;
  pair->own_description.name =
      static_cast<char*>(std::memcpy(records + 2 * record_size, name, name_size));
  return {*pair, reinterpret_cast<Class>(records), reinterpret_cast<Class>(records + record_size)};
}

// Null, with a warning, unless `cls` is the class of an allocated pair.
AllocatedPair* allocated_class(Class cls, const char* caller) {
  const ClassState& state = realize(cls);
  if (allocated_pair(cls) == nullptr || original_of(cls) != cls) {
    warn("%s: %s %s was not returned by objc_allocateClassPair", caller,
         state.instance_side == cls ? "class" : "metaclass", name_of(cls));
    return nullptr;
  }
  return allocated_pair(cls);
}

// Remaining subclasses become roots, and their caches stop pointing at this class's methods.
void detach(Class cls) {
  while (Class subclass = state_of(cls).first_subclass) {
    relink(subclass, nullptr);
    flush_subtree(subclass);
  }
  relink(cls, nullptr);
}

// Without `own_records`, they are allocated with the state.
Class begin_pair(Class superclass, const char* name, std::size_t extra_bytes,
                 std::optional<std::pair<Class, Class>> own_records) {
  const Lock lock(runtime_lock);
  const bool is_root = superclass == nullptr;
  if (name == nullptr || class_named(name) != nullptr ||
      (!is_root && !can_be_superclass(superclass))) {
    return nullptr;
  }

  Description description{};
  description.flags = is_root ? SENDCHECK_CLASS_ROOT : 0;
  description.instance_start = description.instance_size =
      is_root ? sizeof(id) : description_of(superclass).instance_size;
  const Allocation allocation = allocate(description, name, extra_bytes);
  const auto [cls, meta] = own_records.value_or(std::pair(allocation.cls, allocation.meta));
  *cls = unrealized_record(meta, superclass, &allocation.pair.own_description);
  *meta = is_root
              ? unrealized_record(meta, cls, &metaclass_description)
              : unrealized_record(superclass->isa->isa, superclass->isa, &metaclass_description);
  install_state(cls, allocation.pair);
  return cls;
}

} // namespace

Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes) {
  return begin_pair(superclass, name, extra_bytes, {});
}

Class objc_initializeClassPair(Class superclass, const char* name, Class cls, Class meta) {
  return cls && meta ? begin_pair(superclass, name, 0, std::pair(cls, meta)) : nullptr;
}

void objc_registerClassPair(Class cls) {
  if (cls == nullptr) {
    return;
  }
  const Lock lock(runtime_lock);
  AllocatedPair* allocated = allocated_class(cls, __func__);
  if (allocated == nullptr) {
    return;
  }
  if (allocated->origin == Origin::registered) {
    warn("%s: class %s is already registered", __func__, name_of(cls));
    return;
  }
  allocated->origin = Origin::registered;
  publish_name(cls);
}

Class objc_duplicateClass(Class original, const char* name, size_t extra_bytes) {
  const Lock lock(runtime_lock);
  if (original == nullptr || name == nullptr || is_metaclass(original)) {
    return nullptr;
  }
  const ClassState& source = realize(original);
  const auto [state, cls, unused] = allocate(*source.description, name, extra_bytes);
  *cls = unrealized_record(original->isa, original->superclass, &state.own_description);
  state.origin = Origin::registered;
  state.ivars = allocated_pair(original) ? allocated_pair(original)->ivars : nullptr;
  state.version = source.version;
  state.load_scheduled = true;
  install_state(cls, state);
  // Oldest first, so that the same method wins.
  std::vector<MethodEntry*> methods = source.methods.all();
  std::ranges::reverse(methods);
  for (const MethodEntry* method : methods) {
    state.methods.add(name_of(*method), *slot_of(*method), method->types ? method->types : "");
  }
  copy_additions(original, cls);
  publish_name(cls);
  return cls;
}

void objc_disposeClassPair(Class cls) {
  if (cls == nullptr) {
    return;
  }
  const Lock lock(runtime_lock);
  if (allocated_class(cls, __func__) == nullptr) {
    return;
  }
  Class meta = cls->isa;
  detach(meta); // First, because a root metaclass is a subclass of its class.
  if (Class subclass = state_of(cls).first_subclass) {
    warn("%s: class %s still has subclasses, such as %s", __func__, name_of(cls),
         name_of(subclass));
  }
  detach(cls);
  forget_slots(cls);
  forget_slots(meta);
  forget_initialization(cls);
  forget_additions(cls);
  forget_additions(meta);
  remove_pair(cls);
  destroy_pair(cls);
}
