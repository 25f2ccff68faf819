#pragma once

#include "base.h"

#include <bit>
#include <cstdlib>
#include <vector>

namespace sendcheck::runtime {

// What the `copy...List` calls return: null-terminated, for free(), and null if empty.
template <class Handle, class Item>
Handle* copied_list(const std::vector<Item>& items, unsigned int* count) {
  if (count != nullptr) {
    *count = static_cast<unsigned int>(items.size());
  }
  if (items.empty()) {
    return nullptr;
  }
  auto* list = static_cast<Handle*>(std::calloc(items.size() + 1, sizeof(Handle)));
  if (list == nullptr) {
    fatal("cannot allocate a list of %zu items", items.size());
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    list[index] = std::bit_cast<Handle>(items[index]);
  }
  return list;
}

} // namespace sendcheck::runtime
