// Protocols, by name, and who adopts them. Everything here requires the runtime lock.
#pragma once

#include <objc/sendcheck.h>

namespace sendcheck::runtime {

// Each image has its own record of a protocol. Returns the first one registered with this name.
sendcheck_protocol* register_protocol(sendcheck_protocol* protocol);

// Adds to the protocols in the class's description. `protocols` may be null.
void adopt_protocols(Class cls, const sendcheck_protocol_list* protocols);
void copy_adoptions(Class original, Class duplicate);
void forget_adoptions(Class cls);

void reset_protocols();

} // namespace sendcheck::runtime
