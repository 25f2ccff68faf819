// The exported calls on classes. They handle nil arguments, so that nothing below them has to.

#include "class.h"
#include "class_table.h"
#include "copied_list.h"
#include "hooks.h"
#include "lookup.h"
#include "mutation.h"
#include "realize.h"
#include "tagged.h"

#include <algorithm>

using namespace sendcheck::runtime;

namespace {

std::vector<MethodEntry> zipped(const SEL* names, const IMP* imps, const char** types,
                                std::uint32_t count) {
  std::vector<MethodEntry> methods;
  for (std::size_t index = 0; index < count; ++index) {
    methods.push_back({names[index], types[index] ? types[index] : "", imps[index]});
  }
  return methods;
}

} // namespace

Class objc_getClass(const char* name) {
  if (name == nullptr) {
    return nullptr;
  }
  Lock lock(runtime_lock);
  if (Class cls = class_named(name)) {
    return realize(cls).self;
  }
  lock.unlock();
  return ask_class_hook(name);
}

Class objc_lookUpClass(const char* name) {
  return objc_getClass(name);
}

Class objc_getMetaClass(const char* name) {
  Class cls = objc_getClass(name);
  return cls ? cls->isa : nullptr;
}

Class objc_getRequiredClass(const char* name) {
  Class cls = objc_getClass(name);
  if (cls == nullptr) {
    fatal("link error: class '%s' not found", name ? name : "(null)");
  }
  return cls;
}

int objc_getClassList(Class* buffer, int capacity) {
  const Lock lock(runtime_lock);
  const std::vector<Class> classes = named_classes();
  const int count = static_cast<int>(classes.size());
  std::copy_n(classes.begin(), buffer ? std::clamp(capacity, 0, count) : 0, buffer);
  return count;
}

Class* objc_copyClassList(unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<Class>(named_classes(), count);
}

Class* objc_copyRealizedClassList(unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<Class>(realized_classes(), count);
}

BOOL class_isMetaClass(Class cls) {
  return cls && is_metaclass(cls);
}

int class_getVersion(Class cls) {
  const Lock lock(runtime_lock);
  return cls ? realize(cls).version : 0;
}

void class_setVersion(Class cls, int version) {
  const Lock lock(runtime_lock);
  if (cls != nullptr) {
    realize(cls).version = version;
  }
}

Method* class_copyMethodList(Class cls, unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<Method>(cls ? realize(cls).methods.all() : std::vector<MethodEntry*>(), count);
}

const char* class_getName(Class cls) {
  return cls ? name_of(cls) : "nil";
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
  return imp ? imp : sendcheck_forward_slot; // A method's own IMP can be nil (rule 35).
}

IMP object_getMethodImplementation(id object, SEL selector) {
  return class_getMethodImplementation(class_of(object), selector);
}

#ifdef __x86_64__
IMP class_getMethodImplementation_stret(Class cls, SEL selector) {
  IMP imp = class_getMethodImplementation(cls, selector);
  return imp == _objc_msgForward ? _objc_msgForward_stret : imp;
}

IMP object_getMethodImplementation_stret(id object, SEL selector) {
  return class_getMethodImplementation_stret(class_of(object), selector);
}
#endif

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

SEL* class_addMethodsBulk(Class cls, const SEL* names, const IMP* imps, const char** types,
                          uint32_t count, uint32_t* failed_count) {
  return copied_list<SEL>(cls ? add_methods(cls, zipped(names, imps, types, count), false)
                              : std::vector(names, names + count),
                          failed_count);
}

void class_replaceMethodsBulk(Class cls, const SEL* names, const IMP* imps, const char** types,
                              uint32_t count) {
  if (cls != nullptr) {
    add_methods(cls, zipped(names, imps, types, count), true);
  }
}

objc_imp_cache_entry* class_copyImpCache(Class cls, int* count) {
  const Lock lock(runtime_lock);
  std::vector<objc_imp_cache_entry> entries;
  for (const Bucket& bucket : cls ? table_of(cls) : Table()) {
    if (bucket.selector != nullptr && bucket.slot != &sendcheck_flushed_slot) {
      entries.push_back({bucket.selector, *current_slot(bucket.slot)});
    }
  }
  return copied_list<objc_imp_cache_entry>(entries, reinterpret_cast<unsigned int*>(count));
}

void _objc_flush_caches(Class cls) {
  if (cls != nullptr) {
    flush_class(cls);
    return;
  }
  const Lock lock(runtime_lock);
  for (Class realized : realized_classes()) {
    flush_cache(realized);
    flush_cache(realized->isa);
  }
}
