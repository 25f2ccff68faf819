// The calls that clang emits in place of common messages. Each sends the message that it stands
// for, so an override or a swizzle is never passed over.

#include "send.h"

#include <objc/objc-internal.h>

#include <utility>

using namespace sendcheck::runtime;

namespace {

void abort_enumeration(id collection) {
  fatal("mutation detected during 'for(... in ...)' enumeration of object %p",
        static_cast<void*>(collection));
}

constinit void (*mutation_handler)(id) = abort_enumeration;

} // namespace

id objc_alloc(Class cls) {
  return send<"alloc">(cls);
}

id objc_allocWithZone(Class cls) {
  return send<"allocWithZone:">(cls, nullptr);
}

id objc_alloc_init(Class cls) {
  return send<"init">(objc_alloc(cls));
}

id objc_opt_new(Class cls) {
  return send<"new">(cls);
}

id objc_opt_self(id object) {
  return send<"self">(object);
}

Class objc_opt_class(id object) {
  return send<"class", Class>(object);
}

BOOL objc_opt_isKindOfClass(id object, Class cls) {
  return send<"isKindOfClass:", BOOL>(object, cls);
}

BOOL objc_opt_respondsToSelector(id object, SEL selector) {
  return send<"respondsToSelector:", BOOL>(object, selector);
}

id objc_autorelease(id object) {
  return _objc_isTaggedPointer(object) ? object : send<"autorelease">(object);
}

id objc_retainAutorelease(id object) {
  return objc_autorelease(objc_retain(object));
}

// A framework may bring block classes of its own.
id objc_retainBlock(id block) {
  return send<"copy">(block);
}

void objc_storeStrong(id* location, id object) {
  if (*location != object) {
    objc_retain(object);
    objc_release(std::exchange(*location, object));
  }
}

void objc_enumerationMutation(id collection) {
  load_acquire(mutation_handler)(collection);
}

void objc_setEnumerationMutationHandler(void (*handler)(id)) {
  store_release(mutation_handler, handler != nullptr ? handler : abort_enumeration);
}
