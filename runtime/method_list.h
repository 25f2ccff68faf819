// Method lists, and the sequence of them that a class owns. Everything here requires the runtime
// lock. A method never moves once its list is attached, because caches point into it.
#pragma once

#include <objc/sendcheck.h>

#include <forward_list>
#include <string>
#include <vector>

namespace sendcheck::runtime {

using MethodEntry = sendcheck_method;
using MethodList = sendcheck_method_list;

inline SEL name_of(const MethodEntry& method) {
  return static_cast<SEL>(const_cast<void*>(method.name));
}

// Replaces the C strings in a compiled list, which may be null, by selectors.
void register_method_names(MethodList* list);

// The earliest method for `selector` in an attached list, or null.
MethodEntry* find_in_list(MethodList& list, SEL selector);

// One class's own methods. A newer list shadows the older ones (rule 3).
class MethodLists {
public:
  // Sorts a compiled list in place and makes it the newest.
  void attach(MethodList& list);

  // Makes a new list of one method the newest.
  void add(SEL selector, IMP imp, const char* types);

  MethodEntry* find(SEL selector) const;

  // In the order that they are searched, shadowed ones included.
  std::vector<MethodEntry*> all() const;

private:
  struct AddedList {
    MethodList header;
    MethodEntry method;
    std::string types;
  };

  std::vector<MethodList*> oldest_first_;
  std::forward_list<AddedList> added_;
};

} // namespace sendcheck::runtime
