// The forward handlers, which _objc_msgForward jumps through (rule 27).

#include "forward.h"

#include "class.h"
#include "lookup.h"
#include "tagged.h"

extern "C" {
// The default handlers are in assembly, because they pass every argument on.
__attribute__((visibility("hidden"))) void sendcheck_default_forward();
IMP sendcheck_forward_handler = sendcheck_default_forward;

#ifdef __x86_64__
__attribute__((visibility("hidden"))) void sendcheck_default_forward_stret();
IMP sendcheck_forward_stret_handler = sendcheck_default_forward_stret;
#endif
}

namespace sendcheck::runtime {
namespace {

// Sends `hook` only if a method answers it: a hook that was forwarded would recurse for ever.
template <class Result>
Result send_if_implemented(id receiver, const char* hook_name, SEL argument) {
  SEL hook = sel_registerName(hook_name);
  IMP imp = lookup_imp(class_of(receiver), hook, SENDCHECK_LOOKUP_NIL);
  if (imp == nullptr || imp == sendcheck_forward_slot) {
    return Result();
  }
  return reinterpret_cast<Result (*)(id, SEL, SEL)>(objc_msgSend)(receiver, hook, argument);
}

} // namespace

void abort_unrecognized(id receiver, SEL selector) {
  Class cls = class_of(receiver);
  const bool to_class = cls != nullptr && is_metaclass(cls);
  fatal("%c[%s %s]: unrecognized selector sent to %s %p", to_class ? '+' : '-', class_getName(cls),
        sel_getName(selector), to_class ? "class" : "instance", static_cast<void*>(receiver));
}

id sendcheck_forwarding_target(id receiver, SEL selector) {
  if (receiver != nullptr) {
    id target = send_if_implemented<id>(receiver, "forwardingTargetForSelector:", selector);
    if (target != nullptr && target != receiver) {
      return target;
    }
    send_if_implemented<void>(receiver, "doesNotRecognizeSelector:", selector);
  }
  abort_unrecognized(receiver, selector);
}

} // namespace sendcheck::runtime

void objc_setForwardHandler(void* handler, [[maybe_unused]] void* struct_return_handler) {
  using sendcheck::runtime::store_release;
  store_release(sendcheck_forward_handler,
                handler ? reinterpret_cast<IMP>(handler) : sendcheck_default_forward);
#ifdef __x86_64__
  store_release(sendcheck_forward_stret_handler, struct_return_handler
                                                     ? reinterpret_cast<IMP>(struct_return_handler)
                                                     : sendcheck_default_forward_stret);
#endif
}
