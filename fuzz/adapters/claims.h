// What an adapter needs to check a runtime's answers by itself.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace sendcheck::fuzz {

/// A finding's summary has what its process has printed, so this says which call was wrong.
inline bool holds(bool is_true, const char* claim) {
  if (!is_true) {
    std::fprintf(stderr, "sendcheck: it is not so that %s\n", claim);
  }
  return is_true;
}

inline bool is_text(const char* given, std::string_view expected) {
  return given != nullptr && given == expected;
}

/// Takes over an array that a runtime has allocated.
template <class Item>
std::vector<Item> adopt_array(Item* items, unsigned count) {
  std::vector<Item> copy(items, items + (items != nullptr ? count : 0));
  std::free(static_cast<void*>(items));
  return copy;
}

} // namespace sendcheck::fuzz
