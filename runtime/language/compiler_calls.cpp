// The calls that clang emits in place of common messages, and for wide atomic properties.

#include "../base.h"
#include "send.h"

#include <objc/sendcheck.h>

#include <cstring>

using namespace sendcheck::runtime;

id objc_alloc(Class cls) {
  return send<"alloc">(cls);
}

id objc_allocWithZone(Class cls) {
  return send<"allocWithZone:">(cls, nullptr);
}

id objc_alloc_init(Class cls) {
  return send<"init">(objc_alloc(cls));
}

id objc_retain(id object) {
  return send<"retain">(object);
}

void objc_release(id object) {
  send<"release", void>(object);
}

id objc_autorelease(id object) {
  return send<"autorelease">(object);
}

void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL atomic, BOOL /*strong*/) {
  static constinit std::mutex atomic_properties;
  const Lock lock = atomic ? Lock(atomic_properties) : Lock();
  std::memmove(to, from, static_cast<std::size_t>(size));
}
