// Classes made at run time (rules 38 and 39).

#include "class.h"
#include "class_table.h"
#include "hierarchy.h"
#include "initialize.h"
#include "protocols.h"
#include "realize.h"

#include <algorithm>
#include <cstdlib>

using namespace sendcheck::runtime;

namespace {

Class allocate_record(std::size_t extra_bytes) {
  const std::size_t size = sizeof(objc_class) + extra_bytes;
  void* record = size < extra_bytes ? nullptr : std::calloc(1, size);
  if (record == nullptr) {
    fatal("cannot allocate a class with %zu extra bytes", extra_bytes);
  }
  return static_cast<Class>(record);
}

std::unique_ptr<AllocatedClass> describe(const char* name, std::uint32_t flags,
                                         std::uint32_t instance_size) {
  auto allocated = std::make_unique<AllocatedClass>();
  allocated->name = name;
  allocated->description.name = allocated->name.c_str();
  allocated->description.flags = flags;
  allocated->description.instance_start = instance_size;
  allocated->description.instance_size = instance_size;
  return allocated;
}

// Null, with a warning, unless `cls` is the class of an allocated pair.
AllocatedClass* allocated_class(Class cls, const char* caller) {
  const ClassState& state = realize(cls);
  if (!state.allocated || original_of(cls) != cls || is_metaclass(cls)) {
    warn("%s: %s %s was not returned by objc_allocateClassPair", caller,
         state.instance_side == cls ? "class" : "metaclass", state.description->name);
    return nullptr;
  }
  return state.allocated.get();
}

// Remaining subclasses become roots, and their caches stop pointing at this class's methods.
void detach(Class cls) {
  while (Class subclass = state_of(cls).first_subclass) {
    relink(subclass, nullptr);
    flush_subtree(subclass);
  }
  relink(cls, nullptr);
}

} // namespace

Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes) {
  const Lock lock(runtime_lock);
  if (name == nullptr || class_named(name) != nullptr) {
    return nullptr;
  }
  const bool is_root = superclass == nullptr;
  if (!is_root && (realize(superclass).is_under_construction() || is_metaclass(superclass))) {
    return nullptr;
  }

  const std::uint32_t flags = is_root ? SENDCHECK_CLASS_ROOT : 0;
  auto class_part =
      describe(name, flags, is_root ? sizeof(id) : description_of(superclass).instance_size);
  auto meta_part = describe(name, flags | SENDCHECK_CLASS_META, sizeof(objc_class));
  Class cls = allocate_record(extra_bytes);
  Class meta = allocate_record(extra_bytes);
  *cls = unrealized_record(meta, superclass, &class_part->description);
  *meta = is_root
              ? unrealized_record(meta, cls, &meta_part->description)
              : unrealized_record(superclass->isa->isa, superclass->isa, &meta_part->description);

  create_pair_state(cls);
  state_of(cls).allocated = std::move(class_part);
  state_of(meta).allocated = std::move(meta_part);
  add_pair(cls);
  return cls;
}

void objc_registerClassPair(Class cls) {
  if (cls == nullptr) {
    return;
  }
  const Lock lock(runtime_lock);
  AllocatedClass* allocated = allocated_class(cls, __func__);
  if (allocated == nullptr) {
    return;
  }
  if (allocated->registered) {
    warn("%s: class %s is already registered", __func__, allocated->name.c_str());
    return;
  }
  allocated->registered = true;
  publish_name(cls);
}

Class objc_duplicateClass(Class original, const char* name, size_t extra_bytes) {
  const Lock lock(runtime_lock);
  if (original == nullptr || name == nullptr || is_metaclass(original)) {
    return nullptr;
  }
  const ClassState& source = realize(original);
  auto part = std::make_unique<AllocatedClass>(AllocatedClass{
      *source.description, name,
      source.allocated ? source.allocated->ivars : decltype(AllocatedClass::ivars)(), true});
  part->description.name = part->name.c_str();
  Class cls = allocate_record(extra_bytes);
  *cls = unrealized_record(original->isa, original->superclass, &part->description);

  ClassState& state = create_state(cls, cls);
  state.allocated = std::move(part);
  state.version = source.version;
  state.load_scheduled = true;
  // Oldest first, so that the same method wins.
  std::vector<MethodEntry*> methods = source.methods.all();
  std::ranges::reverse(methods);
  for (const MethodEntry* method : methods) {
    state.methods.add(name_of(*method), method->imp, method->types ? method->types : "");
  }
  copy_adoptions(original, cls);
  add_pair(cls);
  publish_name(cls);
  return cls;
}

void objc_disposeClassPair(Class cls) {
  if (cls == nullptr) {
    return;
  }
  const Lock lock(runtime_lock);
  const AllocatedClass* allocated = allocated_class(cls, __func__);
  if (allocated == nullptr) {
    return;
  }
  Class meta = cls->isa;
  detach(meta); // First, because a root metaclass is a subclass of its class.
  if (Class subclass = state_of(cls).first_subclass) {
    warn("%s: class %s still has subclasses, such as %s", __func__, allocated->name.c_str(),
         description_of(subclass).name);
  }
  detach(cls);
  forget_initialization(cls);
  forget_adoptions(cls);
  forget_adoptions(meta);
  remove_pair(cls);
  destroy_class(meta);
  destroy_class(cls);
}
