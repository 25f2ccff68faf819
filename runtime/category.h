// Categories (rule 4). Everything here requires the runtime lock.
#pragma once

#include "protocols.h"

namespace sendcheck::runtime {

// Attaches a category now if its class is realized, and otherwise when it is.
void add_category(const sendcheck_category& category, Records records);

// Called once per compiled class, as it is realized.
void attach_waiting_categories(Class cls);

void reset_categories();

} // namespace sendcheck::runtime
