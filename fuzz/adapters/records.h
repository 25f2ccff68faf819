#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace sendcheck::fuzz {

/// Memory for the records that a compiler would have put in an image. Each is its own
/// allocation, so that AddressSanitizer sees a runtime that reads past one.
class Records {
public:
  /// A copy of `value`, followed by `extra` zero bytes.
  template <class T>
  T* make(const T& value, std::size_t extra = 0) {
    return new (blocks_.emplace_back(std::make_unique<std::byte[]>(sizeof(T) + extra)).get())
        T(value);
  }

  /// `header`, followed directly by `convert(item)` for each item. Null if there are none.
  template <class Header, class Item, class Convert>
  Header* make_list(const Header& header, const std::vector<Item>& items, Convert convert) {
    using Element = decltype(convert(items.front()));
    if (items.empty()) {
      return nullptr;
    }
    Header* list = make(header, items.size() * sizeof(Element));
    auto* element = reinterpret_cast<Element*>(list + 1);
    for (const Item& item : items) {
      new (element++) Element(convert(item));
    }
    return list;
  }

  void clear() { blocks_.clear(); }

private:
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

} // namespace sendcheck::fuzz
