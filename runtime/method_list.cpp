// libstdc++ 12 builds stable_sort on a function that it deprecates, and clang 19 reports that.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "method_list.h"

#include "base.h"
#include "selector.h"

#include <algorithm>
#include <functional>

namespace sendcheck::runtime {
namespace {

MethodEntry* entry_at(MethodList& list, std::size_t index) {
  return reinterpret_cast<MethodEntry*>(reinterpret_cast<char*>(&list) + sizeof(MethodList) +
                                        index * list.entry_size);
}

// Lists with longer entries keep their order and are scanned (rule 5).
bool is_sortable(const MethodList& list) {
  return list.entry_size == sizeof(MethodEntry);
}

MethodEntry* scan(MethodList& list, SEL selector) {
  for (std::size_t index = 0; index < list.count; ++index) {
    if (MethodEntry* method = entry_at(list, index); method->name == selector) {
      return method;
    }
  }
  return nullptr;
}

} // namespace

void register_method_names(MethodList* list) {
  if (list == nullptr) {
    return;
  }
  if (list->entry_size < sizeof(MethodEntry) || list->entry_size % alignof(MethodEntry) != 0) {
    fatal("method list %p has the unsupported entry size %u", static_cast<void*>(list),
          list->entry_size);
  }
  for (std::size_t index = 0; index < list->count; ++index) {
    MethodEntry* method = entry_at(*list, index);
    method->name = register_selector(static_cast<const char*>(method->name));
  }
}

MethodEntry* find_in_list(MethodList& list, SEL selector) {
  if (!is_sortable(list)) {
    return scan(list, selector);
  }
  return const_cast<MethodEntry*>(
      sendcheck_find_method(reinterpret_cast<uintptr_t>(selector), entry_at(list, 0), list.count));
}

void MethodLists::attach(MethodList& list) {
  if (is_sortable(list)) {
    // Stable, so that the earliest duplicate stays the first.
    std::stable_sort(entry_at(list, 0), entry_at(list, list.count),
                     [](const MethodEntry& left, const MethodEntry& right) {
                       return std::less<>()(left.name, right.name);
                     });
  }
  oldest_first_.push_back(&list);
}

void MethodLists::add(SEL selector, IMP imp, const char* types) {
  AddedList& list = added_.emplace_front();
  list.types = types;
  list.header = {sizeof(MethodEntry), 1};
  list.method = {selector, list.types.c_str(), imp};
  oldest_first_.push_back(&list.header);
}

std::vector<MethodEntry*> MethodLists::all() const {
  std::vector<MethodEntry*> methods;
  for (std::size_t list = oldest_first_.size(); list-- > 0;) {
    for (std::size_t index = 0; index < oldest_first_[list]->count; ++index) {
      methods.push_back(entry_at(*oldest_first_[list], index));
    }
  }
  return methods;
}

MethodEntry* MethodLists::find(SEL selector) const {
  for (std::size_t index = oldest_first_.size(); index-- > 0;) {
    if (MethodEntry* method = find_in_list(*oldest_first_[index], selector)) {
      return method;
    }
  }
  return nullptr;
}

} // namespace sendcheck::runtime
