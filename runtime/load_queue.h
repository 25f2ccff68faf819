// The +load calls that are due (rules 11 to 14).
#pragma once

#include "base.h"

#include <objc/sendcheck.h>

namespace sendcheck::runtime {

// Held from the start of an image's registration to the end of its +load calls, so it guards the
// queue. Taken before the runtime lock. Recursive, because +load may load another image.
inline constinit RecursiveLock load_lock;

// These require both locks, realize the class, and capture the IMP as it is now.
void schedule_class_load(Class cls);
void schedule_category_load(const sendcheck_category& category);

// Requires the load lock only. Inside a +load it leaves the work to the outer call.
void run_scheduled_loads();

void reset_load_queue();

} // namespace sendcheck::runtime
