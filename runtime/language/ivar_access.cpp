// Reading and writing ivars as their class's layouts say that the compiler would.

#include "ivar_access.h"

#include "../realize.h"
#include "../selector.h"
#include "../tagged.h"

#include <cstring>

namespace sendcheck::runtime {
namespace {

id* field_at(id object, std::ptrdiff_t offset) {
  return reinterpret_cast<id*>(reinterpret_cast<char*>(object) + offset);
}

// The offsets of the words that a layout marks. Only the compiler's own layouts bind anyone.
std::vector<std::ptrdiff_t> marked_by(const std::uint8_t* Description::* layout, Class cls) {
  constexpr std::ptrdiff_t word = sizeof(id);
  const Description& description = description_of(cls);
  const bool is_managed =
      (description.flags & (SENDCHECK_CLASS_ARC | SENDCHECK_CLASS_WEAK_WITHOUT_ARC)) != 0;
  std::vector<std::ptrdiff_t> offsets;
  std::ptrdiff_t offset = (description.instance_start + word - 1) / word * word;
  for (const std::uint8_t* run = description.*layout; is_managed && run && *run != 0; ++run) {
    offset += (*run >> 4) * word;
    for (int left = *run & 0xf; left > 0; --left, offset += word) {
      offsets.push_back(offset);
    }
  }
  return offsets;
}

void store(id object, Ivar ivar, id value, objc_ivar_memory_management_t if_unknown) {
  if (ivar == nullptr || _objc_isTaggedPointerOrNil(object)) {
    return;
  }
  id* field = field_at(object, ivar_getOffset(ivar));
  const auto known = _class_getIvarMemoryManagement(object->isa, ivar);
  if (known == objc_ivar_memoryWeak) {
    objc_storeWeak(field, value);
  } else if ((known == objc_ivar_memoryUnknown ? if_unknown : known) == objc_ivar_memoryStrong) {
    objc_storeStrong(field, value);
  } else {
    std::memcpy(field, &value, sizeof(id));
  }
}

void set_layout(Class cls, const std::uint8_t* Description::* kind, const std::uint8_t* layout) {
  const Lock lock(runtime_lock);
  if (cls != nullptr && (!is_under_construction(realize(cls).self) || is_metaclass(cls))) {
    warn("cannot set the ivar layout of %s, which is not under construction", name_of(cls));
  } else if (cls != nullptr) {
    allocated_pair(cls)->own_description.*kind =
        layout ? reinterpret_cast<const std::uint8_t*>(
                     lasting_copy(reinterpret_cast<const char*>(layout)))
               : nullptr;
  }
}

} // namespace

void adopt_copied_ivars(id copy, id original) {
  for (Class cls = original->isa; cls != nullptr; cls = class_getSuperclass(cls)) {
    for (const std::ptrdiff_t offset : marked_by(&Description::ivar_layout, cls)) {
      objc_retain(*field_at(copy, offset));
    }
    for (const std::ptrdiff_t offset : marked_by(&Description::weak_ivar_layout, cls)) {
      objc_copyWeak(field_at(copy, offset), field_at(original, offset));
    }
  }
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar) {
  const std::ptrdiff_t offset = ivar_getOffset(ivar);
  class_getInstanceSize(cls); // Offsets are final only once the class is realized.
  while (cls != nullptr && offset < description_of(cls).instance_start) {
    cls = class_getSuperclass(cls);
  }
  if (cls == nullptr || ivar == nullptr) {
    return objc_ivar_memoryUnknown;
  }
  const auto is_marked_by = [&](auto layout) {
    return std::ranges::count(marked_by(layout, cls), offset) != 0;
  };
  return is_marked_by(&Description::ivar_layout)                  ? objc_ivar_memoryStrong
         : is_marked_by(&Description::weak_ivar_layout)           ? objc_ivar_memoryWeak
         : (description_of(cls).flags & SENDCHECK_CLASS_ARC) != 0 ? objc_ivar_memoryUnretained
                                                                  : objc_ivar_memoryUnknown;
}

const uint8_t* class_getIvarLayout(Class cls) {
  return cls ? description_of(cls).ivar_layout : nullptr;
}

const uint8_t* class_getWeakIvarLayout(Class cls) {
  return cls ? description_of(cls).weak_ivar_layout : nullptr;
}

void class_setIvarLayout(Class cls, const uint8_t* layout) {
  set_layout(cls, &Description::ivar_layout, layout);
}

void class_setWeakIvarLayout(Class cls, const uint8_t* layout) {
  set_layout(cls, &Description::weak_ivar_layout, layout);
}

id object_getIvar(id object, Ivar ivar) {
  if (ivar == nullptr || _objc_isTaggedPointerOrNil(object)) {
    return nullptr;
  }
  id* field = field_at(object, ivar_getOffset(ivar));
  if (_class_getIvarMemoryManagement(object->isa, ivar) == objc_ivar_memoryWeak) {
    return objc_loadWeak(field);
  }
  id value = nullptr;
  std::memcpy(&value, field, sizeof(id));
  return value;
}

void object_setIvar(id object, Ivar ivar, id value) {
  store(object, ivar, value, objc_ivar_memoryUnretained);
}

void object_setIvarWithStrongDefault(id object, Ivar ivar, id value) {
  store(object, ivar, value, objc_ivar_memoryStrong);
}

Ivar object_getInstanceVariable(id object, const char* name, void** value) {
  Ivar ivar = class_getInstanceVariable(class_of(object), name);
  if (value != nullptr) {
    *value = object_getIvar(object, ivar);
  }
  return ivar;
}

Ivar object_setInstanceVariable(id object, const char* name, void* value) {
  Ivar ivar = class_getInstanceVariable(class_of(object), name);
  object_setIvar(object, ivar, static_cast<id>(value));
  return ivar;
}

Ivar object_setInstanceVariableWithStrongDefault(id object, const char* name, void* value) {
  Ivar ivar = class_getInstanceVariable(class_of(object), name);
  object_setIvarWithStrongDefault(object, ivar, static_cast<id>(value));
  return ivar;
}
