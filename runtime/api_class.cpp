// The exported calls on classes. They handle nil arguments, so that nothing below them has to.

#include "class.h"
#include "class_table.h"
#include "lookup.h"
#include "mutation.h"
#include "realize.h"

using namespace sendcheck::runtime;

Class objc_getClass(const char* name) {
  const Lock lock(runtime_lock);
  Class cls = name ? class_named(name) : nullptr;
  if (cls != nullptr) {
    realize(cls);
  }
  return cls;
}

const char* class_getName(Class cls) {
  return cls ? description_of(cls).name : "nil";
}

Class class_getSuperclass(Class cls) {
  return cls ? load_acquire(cls->superclass) : nullptr;
}

Class class_setSuperclass(Class cls, Class superclass) {
  if (!cls || !superclass) {
    return nullptr;
  }
  if (is_metaclass(cls) || is_metaclass(superclass)) {
    fatal("class_setSuperclass takes classes, not metaclasses");
  }
  return set_superclass(cls, superclass);
}

Method class_getInstanceMethod(Class cls, SEL selector) {
  if (!cls || !selector) {
    return nullptr;
  }
  return reinterpret_cast<Method>(lookup_method(cls, selector, SENDCHECK_LOOKUP_RESOLVER));
}

Method class_getClassMethod(Class cls, SEL selector) {
  return cls ? class_getInstanceMethod(is_metaclass(cls) ? cls : cls->isa, selector) : nullptr;
}

IMP sendcheck_lookup(Class cls, SEL selector, unsigned flags) {
  return cls && selector ? lookup_imp(cls, selector, flags) : nullptr;
}

IMP class_getMethodImplementation(Class cls, SEL selector) {
  if (!cls || !selector) {
    return nullptr;
  }
  IMP imp = lookup_imp(cls, selector, SENDCHECK_LOOKUP_INITIALIZE | SENDCHECK_LOOKUP_RESOLVER);
  return imp ? imp : _objc_msgForward; // A method's own IMP can be nil (rule 35).
}

BOOL class_respondsToSelector(Class cls, SEL selector) {
  return sendcheck_lookup(cls, selector, SENDCHECK_LOOKUP_RESOLVER | SENDCHECK_LOOKUP_NIL) ? YES
                                                                                           : NO;
}

BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char* types) {
  return cls && selector && add_method(cls, selector, imp, types ? types : "") ? YES : NO;
}

IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char* types) {
  return cls && selector ? replace_method(cls, selector, imp, types ? types : "") : nullptr;
}

void _objc_flush_caches(Class cls) {
  if (cls != nullptr) {
    flush_class(cls);
    return;
  }
  const Lock lock(runtime_lock);
  for (Class known : known_classes()) {
    if (is_realized(known)) {
      flush_cache(known);
    }
  }
}
