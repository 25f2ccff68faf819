// A hash set of pointers, with open addressing. It is at most half full, and allocates nothing
// for an item. `Keys::of(item)` is an item's key, and `Keys::hash(key)` has good low bits.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace sendcheck::runtime {

template <class Item, class Keys>
class FlatSet {
public:
  using Key = decltype(Keys::of(std::declval<Item>()));

  // Null if no item has the key.
  [[nodiscard]] Item find(const Key& key) const { return slots_[position_of(key)]; }

  // Takes the place of an item with the same key.
  void put(Item item) {
    if (std::exchange(slots_[position_of(Keys::of(item))], item) == nullptr &&
        ++size_ > slots_.size() / 2) {
      for (Item moved : std::exchange(slots_, std::vector<Item>(2 * slots_.size()))) {
        place(moved);
      }
    }
  }

  // Requires that an item has the key.
  void erase(const Key& key) {
    std::size_t position = position_of(key);
    slots_[position] = nullptr;
    --size_;
    // The hole would hide the rest of the run.
    while (Item moved = std::exchange(slots_[++position & mask()], nullptr)) {
      place(moved);
    }
  }

  // In no particular order.
  [[nodiscard]] std::vector<Item> items() const {
    std::vector<Item> items = slots_;
    std::erase(items, nullptr);
    return items;
  }

private:
  [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }

  // Where the key's item is, or else belongs.
  [[nodiscard]] std::size_t position_of(const Key& key) const {
    std::size_t position = Keys::hash(key) & mask();
    while (slots_[position] != nullptr && !(Keys::of(slots_[position]) == key)) {
      position = (position + 1) & mask();
    }
    return position;
  }

  // For null, or an item whose key is absent.
  void place(Item item) {
    if (item == nullptr) {
      return;
    }
    std::size_t position = Keys::hash(Keys::of(item));
    while (slots_[position & mask()] != nullptr) {
      ++position;
    }
    slots_[position & mask()] = item;
  }

  std::vector<Item> slots_ = std::vector<Item>(64);
  std::size_t size_ = 0;
};

} // namespace sendcheck::runtime
