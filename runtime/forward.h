// What happens to a send that no method answers, unless the program sets a forward handler.
#pragma once

#include <objc/objc.h>

namespace sendcheck::runtime {

// Prints "-[Class selector]: unrecognized selector sent to instance 0x...", and aborts.
[[noreturn]] void abort_unrecognized(id receiver, SEL selector);

// The object that the default handler sends the message to instead; never nil, nor the receiver.
// Does not return if there is none. Runs methods, so the caller must not hold the runtime lock.
extern "C" id sendcheck_forwarding_target(id receiver, SEL selector);

} // namespace sendcheck::runtime
