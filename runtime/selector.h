// Selectors are consecutive records in aligned arenas. Within one, their order and the low bits
// that pick a cache bucket therefore depend only on the order of registration.
#pragma once

#include "base.h"

#include <objc/objc.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

struct objc_selector {
  const char* name;
  std::uint32_t hash;
  // How often a method of this name was overridden after sends could reach it. See slots.h.
  std::uint32_t overrides = 0;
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

template <std::size_t Size>
struct SelectorName {
  constexpr SelectorName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
  char text[Size];
};

// No cache has it.
inline constinit objc_selector not_kept_yet = {};

template <SelectorName Name>
inline constinit SEL kept_selector = &not_kept_yet;

// Takes the runtime lock, and fills `kept` until the next reset.
__attribute__((cold)) SEL keep_selector(SEL& kept, const char* name);

// The caller must not hold the runtime lock.
template <SelectorName Name>
SEL selector_named() {
  SEL selector = load_acquire(kept_selector<Name>);
  return selector != &not_kept_yet ? selector : keep_selector(kept_selector<Name>, Name.text);
}

// These require the runtime lock.
SEL register_selector(const char* name);
SEL find_selector(const char* name);
bool is_selector(const void* pointer);
void reset_selectors();

// One copy for all equal texts, which lasts as long as the selectors do.
const char* lasting_copy(const char* text);

} // namespace sendcheck::runtime
