#include "resolver.h"

#include "class.h"
#include "lookup.h"
#include "selector.h"

namespace sendcheck::runtime {
namespace {

// Neither initializes nor resolves, but is cached like any other lookup (rules 25 and 47).
bool implements(Class cls, SEL selector) {
  return lookup_imp(cls, selector, SENDCHECK_LOOKUP_NIL) != nullptr;
}

// The resolver's answer is ignored: only a second lookup can tell whether it added the method.
void offer(Class receiver, SEL resolver, SEL selector) {
  if (implements(receiver->isa, resolver)) {
    reinterpret_cast<BOOL (*)(Class, SEL, SEL)>(objc_msgSend)(receiver, resolver, selector);
  }
}

} // namespace

void run_resolvers(Class cls, Class instance_side, SEL selector) {
  const BuiltinSelectors& builtins = builtin_selectors();
  if (cls != instance_side) {
    offer(instance_side, builtins.resolve_class_method, selector);
    if (implements(cls, selector)) {
      return;
    }
  }
  // A metaclass gets this too, as a class method is an instance method of it (rule 24).
  offer(cls, builtins.resolve_instance_method, selector);
}

} // namespace sendcheck::runtime
