// Method lists of 32-bit relative entries. The runtime never writes to one, so it may be read-only.
// A side table holds a full method for each entry that has been used: caches point into that, and
// a swizzle changes it. Everything here requires the runtime lock.
#pragma once

#include "method_list.h"

namespace sendcheck::runtime {

inline bool is_small(const MethodList& list) {
  return (list.entry_size & SENDCHECK_LIST_SMALL) != 0;
}

// Makes selectors of the names that the entries refer to. It comes before the calls below.
void register_small_list(const MethodList& list);

// These count in the order of the list as it was given.
SEL small_name_at(const MethodList& list, std::size_t index);
MethodEntry* small_method_at(const MethodList& list, std::size_t index);

// The earliest method for `selector`, or null.
MethodEntry* find_in_small_list(const MethodList& list, SEL selector);

void reset_small_lists();

} // namespace sendcheck::runtime
