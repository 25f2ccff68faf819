// Selectors are consecutive records in an aligned arena. Their order, and the low bits that pick
// a cache bucket, therefore depend only on the order of registration.
#pragma once

#include <objc/objc.h>

#include <cstddef>
#include <cstdint>

struct objc_selector {
  const char* name;
  std::uint32_t hash;
  // See slots.h.
  bool is_contested = false; // A method of this name was overridden after sends could reach it.
  bool has_moved_method = false;
};

namespace sendcheck::runtime {

// The first selectors in the arena. They keep their addresses across a reset.
struct BuiltinSelectors {
  SEL load;
  SEL initialize;
  SEL resolve_instance_method;
  SEL resolve_class_method;
};

const BuiltinSelectors& builtin_selectors();

// These require the runtime lock.
SEL register_selector(const char* name);
bool is_selector(const void* pointer);
void reset_selectors();

// One copy for all equal texts, which lasts as long as the selectors do.
const char* lasting_copy(const char* text);

} // namespace sendcheck::runtime
