// What synthesized accessors call. An atomic one holds a lock that its address chooses.

#include "locks.h"
#include "send.h"

#include <objc/objc-internal.h>

#include <cstring>
#include <optional>
#include <utility>

using namespace sendcheck::runtime;

namespace {

id& field_of(id object, ptrdiff_t offset) {
  return *reinterpret_cast<id*>(reinterpret_cast<char*>(object) + offset);
}

Spinning hold_if(BOOL atomic, const id& field) {
  return atomic ? Spinning(property_locks[stripe_of(&field)]) : Spinning();
}

} // namespace

id objc_getProperty(id object, SEL /*selector*/, ptrdiff_t offset, BOOL atomic) {
  id& field = field_of(object, offset);
  if (!atomic) {
    return field;
  }
  Spinning lock = hold_if(atomic, field);
  id value = objc_retain(field);
  lock.unlock();
  return objc_autoreleaseReturnValue(value);
}

void objc_setProperty(id object, SEL /*selector*/, ptrdiff_t offset, id value, BOOL atomic,
                      signed char copies) {
  constexpr signed char mutably = 2;
  id& field = field_of(object, offset);
  value = copies == mutably ? send<"mutableCopyWithZone:">(value, nullptr)
          : copies != 0     ? send<"copyWithZone:">(value, nullptr)
                            : objc_retain(value);
  {
    const Spinning lock = hold_if(atomic, field);
    std::swap(field, value);
  }
  objc_release(value);
}

void objc_setProperty_atomic(id object, SEL selector, id value, ptrdiff_t offset) {
  objc_setProperty(object, selector, offset, value, YES, 0);
}

void objc_setProperty_nonatomic(id object, SEL selector, id value, ptrdiff_t offset) {
  objc_setProperty(object, selector, offset, value, NO, 0);
}

void objc_setProperty_atomic_copy(id object, SEL selector, id value, ptrdiff_t offset) {
  objc_setProperty(object, selector, offset, value, YES, 1);
}

void objc_setProperty_nonatomic_copy(id object, SEL selector, id value, ptrdiff_t offset) {
  objc_setProperty(object, selector, offset, value, NO, 1);
}

// Either address may be the property's.
void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL atomic, BOOL /*strong*/) {
  std::optional<TwoStripes> locks;
  if (atomic) {
    locks.emplace(struct_locks, to, from);
  }
  std::memmove(to, from, static_cast<std::size_t>(size));
}

void objc_copyCppObjectAtomic(void* to, const void* from, void (*copy)(void*, const void*)) {
  // One recursive lock, since a copy constructor may use another such property.
  const std::lock_guard lock(cxx_property_lock);
  copy(to, from);
}
