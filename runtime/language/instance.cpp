// Making, changing and freeing instances.

#include "../class.h"
#include "../initialize.h"
#include "../realize.h"
#include "../selector.h"
#include "../slots.h"
#include "retain_counts.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace sendcheck::runtime;

namespace {

// Clang gives a class with C++ ivars two methods that construct and destroy only its own.
void run_structor(id object, Class cls, const char* name) {
  if ((description_of(cls).flags & SENDCHECK_CLASS_HAS_STRUCTORS) == 0) {
    return;
  }
  Lock lock(runtime_lock);
  SEL selector = register_selector(name);
  if (const MethodEntry* method = realize(cls).methods.find(selector)) {
    IMP imp = *slot_of(*method);
    lock.unlock();
    reinterpret_cast<void (*)(id, SEL)>(imp)(object, selector);
  }
}

void destruct(id object, Class cls) {
  for (; cls != nullptr; cls = class_getSuperclass(cls)) {
    run_structor(object, cls, ".cxx_destruct");
  }
}

void construct(id object, Class cls) {
  Class superclass = class_getSuperclass(cls);
  if (superclass != nullptr) {
    construct(object, superclass);
  }
  try {
    run_structor(object, cls, ".cxx_construct");
  } catch (...) {
    destruct(object, superclass);
    throw;
  }
}

using Bytes = std::unique_ptr<void, decltype([](void* bytes) { std::free(bytes); })>;

Bytes allocate(Class cls, std::size_t extra_bytes) {
  const std::size_t size = std::max(class_getInstanceSize(cls), sizeof(objc_object)) + extra_bytes;
  return Bytes(size < extra_bytes ? nullptr : std::calloc(1, size));
}

void* field(id object, Ivar ivar) {
  return reinterpret_cast<char*>(object) + ivar_getOffset(ivar);
}

} // namespace

id class_createInstance(Class cls, size_t extra_bytes) {
  Bytes bytes = cls ? allocate(cls, extra_bytes) : nullptr;
  objc_constructInstance(cls, bytes.get());
  return static_cast<id>(bytes.release());
}

id objc_constructInstance(Class cls, void* bytes) {
  if (!cls || !bytes) {
    return nullptr;
  }
  class_getInstanceSize(cls); // Ivar offsets are final only once the class is realized.
  id object = static_cast<id>(bytes);
  object->isa = cls;
  construct(object, cls);
  return object;
}

void* objc_destructInstance(id object) {
  if (object != nullptr) {
    destruct(object, object->isa);
    forget_retains(object);
  }
  return object;
}

id object_dispose(id object) {
  std::free(objc_destructInstance(object));
  return nullptr;
}

id object_copy(id object, size_t extra_bytes) {
  Bytes bytes = object ? allocate(object->isa, extra_bytes) : nullptr;
  if (bytes) {
    std::memcpy(bytes.get(), object, class_getInstanceSize(object->isa) + extra_bytes);
  }
  return static_cast<id>(bytes.release());
}

Class object_getClass(id object) {
  return object ? load_acquire(object->isa) : nullptr;
}

Class object_setClass(id object, Class cls) {
  if (!object || !cls) {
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
  return object ? reinterpret_cast<char*>(object) + class_getInstanceSize(object->isa) : nullptr;
}

id object_getIvar(id object, Ivar ivar) {
  id value = nullptr;
  if (object && ivar) {
    std::memcpy(&value, field(object, ivar), sizeof(id));
  }
  return value;
}

void object_setIvar(id object, Ivar ivar, id value) {
  if (object && ivar) {
    std::memcpy(field(object, ivar), &value, sizeof(id));
  }
}

Ivar object_getInstanceVariable(id object, const char* name, void** value) {
  Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
  if (value != nullptr) {
    *value = object_getIvar(object, ivar);
  }
  return ivar;
}

Ivar object_setInstanceVariable(id object, const char* name, void* value) {
  Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
  object_setIvar(object, ivar, static_cast<id>(value));
  return ivar;
}
