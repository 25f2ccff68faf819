// Method lists, and the sequence of them that a class owns. Everything here requires the runtime
// lock. A method never moves once a class has it, because caches point into it.
#pragma once

#include <objc/sendcheck.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace sendcheck::runtime {

using MethodEntry = sendcheck_method;
using MethodList = sendcheck_method_list;

inline SEL name_of(const MethodEntry& method) {
  return static_cast<SEL>(const_cast<void*>(method.name));
}

// Replaces the C strings in a compiled list, which may be null, by selectors.
void register_method_names(MethodList* list);

std::vector<SEL> names_in(MethodList& list);

// The earliest method for `selector` in an attached list, or null.
MethodEntry* find_in_list(MethodList& list, SEL selector);

// One class's own methods. A newer list shadows the older ones (rule 3).
class MethodLists {
public:
  MethodLists();
  MethodLists(const MethodLists&) = delete;
  MethodLists& operator=(const MethodLists&) = delete;
  ~MethodLists();

  // Sorts a compiled list in place and makes it the newest.
  void attach(MethodList& list);

  // Acts as a new list of one method.
  void add(SEL selector, IMP imp, const char* types);

  MethodEntry* find(SEL selector) const { return newest_ ? search(selector) : nullptr; }

  // In the order that they are searched, shadowed ones included.
  std::vector<MethodEntry*> all() const;

private:
  struct Block;
  struct Index;

  MethodEntry* search(SEL selector) const;
  MethodEntry* search_blocks(SEL selector) const;
  Block& add_block(std::uint32_t capacity);
  void index_if_long();

  Block* newest_ = nullptr;
  std::unique_ptr<Index> index_; // Each selector's winner, once there are many lists to search.
};

} // namespace sendcheck::runtime
