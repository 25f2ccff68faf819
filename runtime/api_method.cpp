// The exported calls on selectors and methods. They handle nil arguments, so that nothing below
// them has to.

#include "base.h"
#include "mutation.h"
#include "selector.h"
#include "slots.h"

#include <objc/objc-internal.h>

using namespace sendcheck::runtime;

namespace {

MethodEntry& entry_of(Method method) {
  return *reinterpret_cast<MethodEntry*>(method);
}

} // namespace

SEL sel_registerName(const char* name) {
  const Lock lock(runtime_lock);
  return name ? register_selector(name) : nullptr;
}

SEL sel_lookUpByName(const char* name) {
  const Lock lock(runtime_lock);
  return name ? find_selector(name) : nullptr;
}

const char* sel_getName(SEL selector) {
  return selector ? selector->name : "<null selector>";
}

SEL sel_getUid(const char* name) {
  return sel_registerName(name);
}

BOOL sel_isEqual(SEL selector, SEL other) {
  return selector == other;
}

BOOL sel_isMapped(SEL selector) {
  const Lock lock(runtime_lock);
  return is_selector(selector);
}

// A method starts with the two fields of its description.
objc_method_description* method_getDescription(Method method) {
  return reinterpret_cast<objc_method_description*>(method);
}

SEL method_getName(Method method) {
  return method ? name_of(entry_of(method)) : nullptr;
}

const char* method_getTypeEncoding(Method method) {
  return method ? entry_of(method).types : nullptr;
}

IMP method_getImplementation(Method method) {
  return method ? sendcheck_imp_of(&entry_of(method)) : nullptr;
}

IMP method_setImplementation(Method method, IMP imp) {
  return method ? set_implementation(entry_of(method), imp) : nullptr;
}

void method_exchangeImplementations(Method first, Method second) {
  if (first && second) {
    exchange_implementations(entry_of(first), entry_of(second));
  }
}
