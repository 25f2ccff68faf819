#include "ivars.h"

#include "copied_list.h"
#include "realize.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace sendcheck::runtime {
namespace {

std::vector<sendcheck_ivar*> compiled_ivars(const Description& description) {
  std::vector<sendcheck_ivar*> ivars;
  sendcheck_ivar_list* list = description.ivars;
  for (std::size_t index = 0; list != nullptr && index < list->count; ++index) {
    auto* ivar = reinterpret_cast<sendcheck_ivar*>(reinterpret_cast<char*>(list + 1) +
                                                   index * list->entry_size);
    if (ivar->offset != nullptr) { // An unnamed bit-field has none.
      ivars.push_back(ivar);
    }
  }
  return ivars;
}

std::vector<sendcheck_ivar*> own_ivars(Class cls) {
  std::vector<sendcheck_ivar*> ivars = compiled_ivars(*realize(cls).description);
  if (const AllocatedPair* allocated = allocated_pair(cls)) {
    const auto first_added = std::ssize(ivars);
    for (AddedIvar* added = allocated->ivars.get(); added != nullptr; added = added->older.get()) {
      ivars.push_back(&added->ivar);
    }
    std::reverse(ivars.begin() + first_added, ivars.end());
  }
  return ivars;
}

sendcheck_ivar* find_own_ivar(Class cls, const char* name) {
  for (sendcheck_ivar* ivar : own_ivars(cls)) {
    if (ivar->name != nullptr && std::strcmp(ivar->name, name) == 0) {
      return ivar;
    }
  }
  return nullptr;
}

std::uint64_t align_up(std::uint64_t size, unsigned log2_alignment) {
  const std::uint64_t mask = (std::uint64_t{1} << log2_alignment) - 1;
  return (size + mask) & ~mask;
}

const sendcheck_ivar& record_of(Ivar ivar) {
  return *reinterpret_cast<sendcheck_ivar*>(ivar);
}

} // namespace

void slide_ivars(Class cls) {
  auto& description = const_cast<Description&>(description_of(cls));
  const std::uint32_t inherited =
      cls->superclass ? description_of(cls->superclass).instance_size : 0;
  // Nothing may be stored then: under NSObject, clang makes the offsets read-only.
  if (inherited <= description.instance_start) {
    return;
  }
  const std::vector<sendcheck_ivar*> ivars = compiled_ivars(description);
  unsigned log2_alignment = 0;
  for (const sendcheck_ivar* ivar : ivars) {
    log2_alignment = std::max(log2_alignment, ivar->log2_alignment);
  }
  const auto distance =
      static_cast<std::uint32_t>(align_up(inherited - description.instance_start, log2_alignment));
  for (const sendcheck_ivar* ivar : ivars) {
    *ivar->offset += distance;
  }
  description.instance_start += distance;
  description.instance_size += distance;
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

size_t class_getInstanceSize(Class cls) {
  if (cls == nullptr) {
    return 0;
  }
  if (!is_realized(cls)) {
    const Lock lock(runtime_lock);
    realize(cls);
  }
  constexpr unsigned log2_word = 3;
  return align_up(description_of(cls).instance_size, log2_word);
}

Ivar class_getInstanceVariable(Class cls, const char* name) {
  const Lock lock(runtime_lock);
  for (; cls != nullptr && name != nullptr; cls = cls->superclass) {
    if (sendcheck_ivar* ivar = find_own_ivar(cls, name)) {
      return reinterpret_cast<Ivar>(ivar);
    }
  }
  return nullptr;
}

Ivar class_getClassVariable(Class cls, const char* name) {
  return cls ? class_getInstanceVariable(cls->isa, name) : nullptr;
}

Ivar* class_copyIvarList(Class cls, unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<Ivar>(cls ? own_ivars(cls) : std::vector<sendcheck_ivar*>(), count);
}

BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t log2_alignment,
                   const char* type) {
  constexpr std::uint64_t largest = std::numeric_limits<std::uint32_t>::max();
  const Lock lock(runtime_lock);
  if (!cls || size > largest || log2_alignment >= 32 || is_metaclass(cls) ||
      !is_under_construction(realize(cls).self) || (name && *name && find_own_ivar(cls, name))) {
    return NO;
  }
  AllocatedPair& allocated = *allocated_pair(cls);
  const std::uint64_t offset = align_up(allocated.own_description.instance_size, log2_alignment);
  if (offset + size > largest) {
    return NO;
  }
  auto added = std::make_shared<AddedIvar>(AddedIvar{
      {}, static_cast<std::uint32_t>(offset), name ? name : "", type ? type : "", allocated.ivars});
  added->ivar = {&added->offset, added->name.empty() ? nullptr : added->name.c_str(),
                 added->type.c_str(), log2_alignment, static_cast<std::uint32_t>(size)};
  allocated.ivars = std::move(added);
  allocated.own_description.instance_size = static_cast<std::uint32_t>(offset + size);
  return YES;
}

const char* ivar_getName(Ivar ivar) {
  return ivar ? record_of(ivar).name : nullptr;
}

const char* ivar_getTypeEncoding(Ivar ivar) {
  return ivar ? record_of(ivar).type : nullptr;
}

ptrdiff_t ivar_getOffset(Ivar ivar) {
  return ivar ? *record_of(ivar).offset : 0;
}
