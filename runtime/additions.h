// The protocols and properties of a class: those of its description, and those that categories and
// calls have added. Everything here requires the runtime lock.
#pragma once

#include <objc/sendcheck.h>

#include <vector>

struct objc_property {
  const char* name;
  const char* attributes;
};

namespace sendcheck::runtime {

// The members of a compiled list, which may be null.
std::vector<objc_property*> properties_in(const void* list);
std::vector<sendcheck_protocol*> protocols_in(const sendcheck_protocol_list* list);

// It lasts until a reset.
objc_property* make_property(const char* name, const char* attributes);

// The class's own, newest list first. Both realize it.
std::vector<sendcheck_protocol*> protocols_of(Class cls);
std::vector<objc_property*> properties_of(Class cls);

void add_lists(Class cls, const sendcheck_protocol_list* protocols, const void* properties);
void add_protocol(Class cls, sendcheck_protocol* protocol);
void add_property(Class cls, objc_property* property);

void copy_additions(Class original, Class duplicate);
void forget_additions(Class cls);
void reset_additions();

} // namespace sendcheck::runtime
