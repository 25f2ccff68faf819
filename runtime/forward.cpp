// The forward handlers, which _objc_msgForward jumps through (rule 27).

#include "class.h"

using namespace sendcheck::runtime;

namespace {

[[noreturn]] void unrecognized_selector(id receiver, SEL selector) {
  Class cls = receiver != nullptr ? receiver->isa : nullptr;
  const bool to_class = cls != nullptr && is_metaclass(cls);
  fatal("%c[%s %s]: unrecognized selector sent to %s %p", to_class ? '+' : '-', class_getName(cls),
        sel_getName(selector), to_class ? "class" : "instance", static_cast<void*>(receiver));
}

[[noreturn]] void unrecognized_selector_stret(void* /*result*/, id receiver, SEL selector) {
  unrecognized_selector(receiver, selector);
}

using Handler = void (*)(id, SEL);
using StretHandler = void (*)(void*, id, SEL);

} // namespace

extern "C" {
Handler sendcheck_forward_handler = unrecognized_selector;
StretHandler sendcheck_forward_stret_handler = unrecognized_selector_stret;
}

void objc_setForwardHandler(void* handler, void* struct_return_handler) {
  store_release(sendcheck_forward_handler,
                handler ? reinterpret_cast<Handler>(handler) : unrecognized_selector);
  store_release(sendcheck_forward_stret_handler,
                struct_return_handler ? reinterpret_cast<StretHandler>(struct_return_handler)
                                      : unrecognized_selector_stret);
}
