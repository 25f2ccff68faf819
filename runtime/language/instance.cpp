// Making, changing and freeing instances.

#include "../class.h"
#include "../initialize.h"
#include "../lookup.h"
#include "../realize.h"
#include "../tagged.h"
#include "counts.h"
#include "ivar_access.h"
#include "object_tables.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace sendcheck::runtime;

namespace {

bool has_structors(Class cls) {
  return (description_of(cls).flags & SENDCHECK_CLASS_HAS_STRUCTORS) != 0;
}

// Clang gives a class with C++ or ARC ivars methods that construct and destroy only its own. It may
// have just one of the two, and must not then run the other of its superclass.
void run_structor(id object, Class cls, SEL selector) {
  const MethodEntry* method = lookup_cached_method(cls, selector);
  Class superclass = load_acquire(cls->superclass);
  if (method != nullptr &&
      (superclass == nullptr || method != lookup_cached_method(superclass, selector))) {
    reinterpret_cast<void (*)(id, SEL)>(sendcheck_imp_of(method))(object, selector);
  }
}

void destruct(id object, Class cls) {
  for (; cls != nullptr; cls = load_acquire(cls->superclass)) {
    if (has_structors(cls)) {
      run_structor(object, cls, selector_named<".cxx_destruct">());
    }
  }
}

void construct(id object, Class cls) {
  constexpr std::uint32_t has_only_destructor = 0x100;
  while (cls != nullptr &&
         (!has_structors(cls) || (description_of(cls).flags & has_only_destructor) != 0)) {
    cls = load_acquire(cls->superclass);
  }
  if (cls == nullptr) {
    return;
  }
  Class superclass = load_acquire(cls->superclass);
  construct(object, superclass);
  try {
    run_structor(object, cls, selector_named<".cxx_construct">());
  } catch (...) {
    destruct(object, superclass);
    throw;
  }
}

using Instance = std::unique_ptr<objc_object, decltype([](void* bytes) { std::free(bytes); })>;

// Not calloc, which passes over the allocator's per-thread cache.
Instance allocate(Class cls, std::size_t extra_bytes) {
  const std::size_t size = std::max(class_getInstanceSize(cls), sizeof(objc_object)) + extra_bytes;
  Instance object(size < extra_bytes ? nullptr : static_cast<id>(std::malloc(size)));
  if (object) {
    object->isa = cls;
    std::memset(object.get() + 1, 0, size - sizeof(objc_object));
    clear_count(object.get());
  }
  return object;
}

} // namespace

id class_createInstance(Class cls, size_t extra_bytes) {
  Instance object = cls ? allocate(cls, extra_bytes) : nullptr;
  if (object) {
    construct(object.get(), cls);
  }
  return object.release();
}

id objc_constructInstance(Class cls, void* bytes) {
  if (!cls || !bytes) {
    return nullptr;
  }
  class_getInstanceSize(cls); // Ivar offsets are final only once the class is realized.
  id object = static_cast<id>(bytes);
  object->isa = cls;
  clear_count(object);
  construct(object, cls);
  return object;
}

void* objc_destructInstance(id object) {
  if (!_objc_isTaggedPointerOrNil(object)) {
    destruct(object, object->isa);
    if ((read_count(object) & has_associations) != 0) {
      release_associations(object);
    }
    if ((read_count(object) & has_weak_references) != 0) {
      clear_weak_references(object);
    }
    clear_count(object);
  }
  return object;
}

id object_dispose(id object) {
  if (!_objc_isTaggedPointer(object)) {
    std::free(objc_destructInstance(object));
  }
  return nullptr;
}

id object_copy(id object, size_t extra_bytes) {
  if (_objc_isTaggedPointerOrNil(object)) {
    return object;
  }
  Instance copy = allocate(object->isa, extra_bytes);
  if (copy) {
    std::memcpy(copy.get(), object, class_getInstanceSize(object->isa) + extra_bytes);
    adopt_copied_ivars(copy.get(), object);
  }
  return copy.release();
}

Class object_getClass(id object) {
  return class_of(object);
}

Class object_setClass(id object, Class cls) {
  if (_objc_isTaggedPointerOrNil(object) || !cls) {
    return nullptr;
  }
  Lock lock(runtime_lock);
  if (const ClassState& state = realize(cls); !state.initialized) {
    initialize(state.instance_side, lock);
  }
  return std::atomic_ref(object->isa).exchange(cls);
}

BOOL object_isClass(id object) {
  return class_isMetaClass(object_getClass(object));
}

const char* object_getClassName(id object) {
  return class_getName(object_getClass(object));
}

void* object_getIndexedIvars(id object) {
  return _objc_isTaggedPointerOrNil(object)
             ? nullptr
             : reinterpret_cast<char*>(object) + class_getInstanceSize(object->isa);
}
