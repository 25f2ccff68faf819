// Message logging: a logger hears of each method that is about to be cached, and may veto that.
#pragma once

#include "base.h"

#include <objc/objc.h>

namespace sendcheck::runtime {

// Guarded by the runtime lock.
inline constinit bool message_logging_is_on = false;

// Whether the method that `cls` finds may be cached. Releases the lock while the logger runs.
bool log_message(Class cls, SEL selector, Lock& lock);

void reset_message_log();

} // namespace sendcheck::runtime
