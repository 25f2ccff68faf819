#include "small_list.h"

#include "base.h"
#include "selector.h"

#include <algorithm>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

using SmallMethod = sendcheck_small_method;

// What is searched in place of a list that is out of order: entries in order, whose `imp` is their
// index in the list, and then the selector references that they lead to.
using SortedCopy = std::unique_ptr<void, decltype([](void* bytes) { operator delete(bytes); })>;

struct SmallLists {
  std::unordered_map<const SmallMethod*, MethodEntry> methods;
  std::unordered_map<const MethodList*, SortedCopy> sorted_copies;
};

std::size_t stride_of(const MethodList& list) {
  return list.entry_size & ~std::uint32_t{SENDCHECK_LIST_SMALL};
}

const SmallMethod& small_entry(const MethodList& list, std::size_t index) {
  return *reinterpret_cast<const SmallMethod*>(reinterpret_cast<const char*>(&list + 1) +
                                               index * stride_of(list));
}

template <class Pointer>
Pointer target_of(const std::int32_t& offset) {
  return reinterpret_cast<Pointer>(reinterpret_cast<std::intptr_t>(&offset) + offset);
}

MethodEntry* full_method(const SmallMethod& entry) {
  const MethodEntry method{*target_of<SEL*>(entry.name),
                           entry.types != 0 ? target_of<const char*>(entry.types) : nullptr,
                           entry.imp != 0 ? target_of<IMP>(entry.imp) : nullptr};
  return &global<SmallLists>().methods.try_emplace(&entry, method).first->second;
}

SortedCopy sorted_copy(const std::vector<std::pair<SEL, std::int32_t>>& order) {
  const std::size_t entries_size = (order.size() + order.size() % 2) * sizeof(SmallMethod);
  SortedCopy copy(operator new(entries_size + order.size() * sizeof(SEL)));
  auto* entry = static_cast<SmallMethod*>(copy.get());
  auto* reference = reinterpret_cast<SEL*>(static_cast<char*>(copy.get()) + entries_size);
  for (const auto& [selector, index] : order) {
    const auto distance = reinterpret_cast<char*>(reference) - reinterpret_cast<char*>(entry);
    *entry++ = {static_cast<std::int32_t>(distance), 0, index};
    *reference++ = selector;
  }
  return copy;
}

} // namespace

void register_small_list(const MethodList& list) {
  constexpr std::size_t largest_stride = 0xffff, most_entries = 1 << 26;
  if (stride_of(list) < sizeof(SmallMethod) || stride_of(list) > largest_stride ||
      stride_of(list) % alignof(SmallMethod) != 0 || list.count > most_entries) {
    fatal("small method list %p has the unsupported entry size %#x, or too many entries",
          static_cast<const void*>(&list), list.entry_size);
  }
  std::vector<std::pair<SEL, std::int32_t>> order;
  for (std::uint32_t index = 0; index < list.count; ++index) {
    // The image's table, or another entry, may have come to the reference first.
    void*& reference = *target_of<void**>(small_entry(list, index).name);
    if (!is_selector(reference)) {
      reference = register_selector(static_cast<const char*>(reference));
    }
    order.emplace_back(static_cast<SEL>(reference), index);
  }
  if (stride_of(list) != sizeof(SmallMethod) || !std::ranges::is_sorted(order)) {
    std::ranges::sort(order);
    global<SmallLists>().sorted_copies[&list] = sorted_copy(order);
  }
}

SEL small_name_at(const MethodList& list, std::size_t index) {
  return *target_of<SEL*>(small_entry(list, index).name);
}

MethodEntry* small_method_at(const MethodList& list, std::size_t index) {
  return full_method(small_entry(list, index));
}

MethodEntry* find_in_small_list(const MethodList& list, SEL selector) {
  const auto& copies = global<SmallLists>().sorted_copies;
  const auto copy = copies.find(&list);
  const bool is_in_order = copy == copies.end();
  const SmallMethod* found = sendcheck_find_small_method(
      reinterpret_cast<std::uintptr_t>(selector),
      is_in_order ? &small_entry(list, 0) : static_cast<SmallMethod*>(copy->second.get()),
      list.count);
  return found == nullptr ? nullptr
         : is_in_order    ? full_method(*found)
                          : small_method_at(list, static_cast<std::size_t>(found->imp));
}

void reset_small_lists() {
  global<SmallLists>() = SmallLists();
}

} // namespace sendcheck::runtime
