#include "additions.h"

#include "realize.h"
#include "selector.h"

#include <forward_list>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

// In the reverse of the order in which they are searched.
struct Additions {
  std::vector<sendcheck_protocol*> protocols;
  std::vector<objc_property*> properties;
};

struct AdditionTable {
  std::unordered_map<Class, Additions> by_class;
  std::forward_list<objc_property> made;
};

template <class Item>
std::vector<Item> after_additions(Class cls, std::vector<Item> Additions::* kind,
                                  std::vector<Item> described) {
  const auto& by_class = global<AdditionTable>().by_class;
  if (const auto found = by_class.find(cls); found != by_class.end()) {
    const std::vector<Item>& added = found->second.*kind;
    described.insert(described.begin(), added.rbegin(), added.rend());
  }
  return described;
}

} // namespace

std::vector<objc_property*> properties_in(const void* list) {
  struct Header {
    std::uint32_t entry_size, count;
  };
  auto* header = static_cast<Header*>(const_cast<void*>(list));
  std::vector<objc_property*> properties;
  for (std::size_t index = 0; header != nullptr && index < header->count; ++index) {
    properties.push_back(reinterpret_cast<objc_property*>(reinterpret_cast<char*>(header + 1) +
                                                          index * header->entry_size));
  }
  return properties;
}

std::vector<sendcheck_protocol*> protocols_in(const sendcheck_protocol_list* list) {
  if (list == nullptr) {
    return {};
  }
  const auto* first = reinterpret_cast<sendcheck_protocol* const*>(list + 1);
  return {first, first + list->count};
}

objc_property* make_property(const char* name, const char* attributes) {
  return &global<AdditionTable>().made.emplace_front(
      objc_property{lasting_copy(name), lasting_copy(attributes)});
}

std::vector<sendcheck_protocol*> protocols_of(Class cls) {
  return after_additions(cls, &Additions::protocols,
                         protocols_in(realize(cls).description->protocols));
}

std::vector<objc_property*> properties_of(Class cls) {
  return after_additions(cls, &Additions::properties,
                         properties_in(realize(cls).description->properties));
}

void add_lists(Class cls, const sendcheck_protocol_list* protocols, const void* properties) {
  for (auto list = protocols_in(protocols); !list.empty(); list.pop_back()) {
    add_protocol(cls, list.back());
  }
  for (auto list = properties_in(properties); !list.empty(); list.pop_back()) {
    add_property(cls, list.back());
  }
}

void add_protocol(Class cls, sendcheck_protocol* protocol) {
  global<AdditionTable>().by_class[cls].protocols.push_back(protocol);
}

void add_property(Class cls, objc_property* property) {
  global<AdditionTable>().by_class[cls].properties.push_back(property);
}

void copy_additions(Class original, Class duplicate) {
  auto& by_class = global<AdditionTable>().by_class;
  if (const auto found = by_class.find(original); found != by_class.end()) {
    by_class.emplace(duplicate, found->second);
  }
}

void forget_additions(Class cls) {
  global<AdditionTable>().by_class.erase(cls);
}

void reset_additions() {
  global<AdditionTable>() = AdditionTable();
}

} // namespace sendcheck::runtime
