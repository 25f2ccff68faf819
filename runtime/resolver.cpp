#include "resolver.h"

#include "class.h"
#include "lookup.h"
#include "selector.h"

#include <cstdlib>
#include <cstring>

namespace sendcheck::runtime {
namespace {

// Neither initializes nor resolves, but is cached like any other lookup (rules 25 and 47).
bool implements(Class cls, SEL selector) {
  return lookup_imp(cls, selector, SENDCHECK_LOOKUP_NIL) != nullptr;
}

bool prints_resolved_methods() {
  static const bool is_on = [] {
    const char* value = secure_getenv("OBJC_PRINT_RESOLVED_METHODS");
    return value != nullptr && (strcasecmp(value, "YES") == 0 || std::strcmp(value, "1") == 0);
  }();
  return is_on;
}

// The lookup stores nothing, so printing never changes when a resolver runs.
void print_resolved(Class cls, SEL resolver, SEL selector) {
  const char side = is_metaclass(cls) ? '+' : '-';
  const char* name = class_getName(cls);
  if (IMP imp = lookup_imp(cls, selector, SENDCHECK_LOOKUP_NIL | SENDCHECK_LOOKUP_NOCACHE)) {
    warn("RESOLVE: method %c[%s %s] dynamically resolved to %p", side, name, selector->name,
         reinterpret_cast<void*>(imp));
  } else {
    warn("RESOLVE: +[%s %s%s] returned YES, but no new implementation of %c[%s %s] was found", name,
         resolver->name, selector->name, side, name, selector->name);
  }
}

// Only a second lookup can tell whether the resolver added the method, whatever it answers.
void offer(Class cls, Class receiver, SEL resolver, SEL selector) {
  if (implements(receiver->isa, resolver) &&
      reinterpret_cast<BOOL (*)(Class, SEL, SEL)>(objc_msgSend)(receiver, resolver, selector) &&
      prints_resolved_methods()) {
    print_resolved(cls, resolver, selector);
  }
}

} // namespace

void run_resolvers(Class cls, Class instance_side, SEL selector) {
  const BuiltinSelectors& builtins = builtin_selectors();
  if (cls != instance_side) {
    offer(cls, instance_side, builtins.resolve_class_method, selector);
    if (implements(cls, selector)) {
      return;
    }
  }
  // A metaclass gets this too, as a class method is an instance method of it (rule 24).
  offer(cls, cls, builtins.resolve_instance_method, selector);
}

} // namespace sendcheck::runtime
