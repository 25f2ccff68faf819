// libstdc++ 12 builds stable_sort on a function that it deprecates, and clang 19 reports that.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "method_list.h"

#include "base.h"
#include "flat_set.h"
#include "selector.h"
#include "small_list.h"

#include <algorithm>
#include <functional>

namespace sendcheck::runtime {
namespace {

// Past this many lists and added methods, a class gets an index.
constexpr std::size_t longest_search = 16;
constexpr std::uint32_t smallest_block = 4;
constexpr std::uint32_t longest_probed = 16;

struct MethodNames {
  static SEL of(const MethodEntry* method) { return name_of(*method); }
  // Consecutive selectors must not form one long run.
  static std::size_t hash(SEL selector) {
    return reinterpret_cast<std::uintptr_t>(selector) * 0x9e3779b97f4a7c15 >> 32;
  }
};

MethodEntry* entry_at(MethodList& list, std::size_t index) {
  if (is_small(list)) {
    return small_method_at(list, index);
  }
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
  if (is_small(*list)) {
    return register_small_list(*list);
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

std::vector<SEL> names_in(MethodList& list) {
  std::vector<SEL> names(list.count);
  for (std::size_t index = 0; index < list.count; ++index) {
    names[index] = is_small(list) ? small_name_at(list, index) : name_of(*entry_at(list, index));
  }
  return names;
}

MethodEntry* find_in_list(MethodList& list, SEL selector) {
  if (!is_sortable(list)) {
    return is_small(list) ? find_in_small_list(list, selector) : scan(list, selector);
  }
  const auto search =
      list.count <= longest_probed ? sendcheck_find_method : sendcheck_find_method_branchless;
  return const_cast<MethodEntry*>(
      search(reinterpret_cast<uintptr_t>(selector), entry_at(list, 0), list.count));
}

// Followed by `capacity` added methods, oldest first; or, if that is zero, by a compiled list's
// address.
struct MethodLists::Block {
  Block* older;
  std::uint32_t capacity;
  std::uint32_t count;

  [[nodiscard]] bool is_compiled() const { return capacity == 0; }
  MethodList*& compiled() { return *reinterpret_cast<MethodList**>(this + 1); }
  MethodEntry* added() { return reinterpret_cast<MethodEntry*>(this + 1); }
};

struct MethodLists::Index : FlatSet<MethodEntry*, MethodNames> {};

MethodLists::MethodLists() = default;

MethodLists::~MethodLists() {
  while (newest_ != nullptr) {
    operator delete(std::exchange(newest_, newest_->older));
  }
}

MethodLists::Block& MethodLists::add_block(std::uint32_t capacity) {
  const std::size_t tail = capacity == 0 ? sizeof(void*) : capacity * sizeof(MethodEntry);
  newest_ = new (operator new(sizeof(Block) + tail)) Block{newest_, capacity, 0};
  return *newest_;
}

void MethodLists::attach(MethodList& list) {
  if (is_sortable(list)) {
    // Stable, so that the earliest duplicate stays the first.
    std::stable_sort(entry_at(list, 0), entry_at(list, list.count),
                     [](const MethodEntry& left, const MethodEntry& right) {
                       return std::less<>()(left.name, right.name);
                     });
  }
  add_block(0).compiled() = &list;
  if (!index_) {
    index_if_long();
    return;
  }
  for (SEL selector : names_in(list)) {
    index_->put(find_in_list(list, selector));
  }
}

void MethodLists::add(SEL selector, IMP imp, const char* types) {
  if (newest_ == nullptr || newest_->count == newest_->capacity) {
    // Doubles the room of the added methods in front.
    std::uint32_t capacity = 0;
    for (Block* block = newest_; block != nullptr && !block->is_compiled(); block = block->older) {
      capacity += block->capacity;
    }
    add_block(std::max(capacity, smallest_block));
  }
  MethodEntry* method =
      new (newest_->added() + newest_->count++) MethodEntry{selector, lasting_copy(types), imp};
  if (index_) {
    index_->put(method);
  } else {
    index_if_long();
  }
}

void MethodLists::index_if_long() {
  std::size_t length = 0;
  for (Block* block = newest_; block != nullptr; block = block->older) {
    length += block->is_compiled() ? 1 : block->count;
  }
  if (length > longest_search) {
    index_ = std::make_unique<Index>();
    for (const MethodEntry* method : all()) {
      index_->put(search_blocks(name_of(*method)));
    }
  }
}

std::vector<MethodEntry*> MethodLists::all() const {
  std::vector<MethodEntry*> methods;
  for (Block* block = newest_; block != nullptr; block = block->older) {
    for (std::size_t index = block->count; index-- > 0;) {
      methods.push_back(block->added() + index);
    }
    for (std::size_t index = 0; block->is_compiled() && index < block->compiled()->count; ++index) {
      methods.push_back(entry_at(*block->compiled(), index));
    }
  }
  return methods;
}

MethodEntry* MethodLists::search(SEL selector) const {
  return index_ ? index_->find(selector) : search_blocks(selector);
}

MethodEntry* MethodLists::search_blocks(SEL selector) const {
  for (Block* block = newest_; block != nullptr; block = block->older) {
    if (block->is_compiled()) {
      if (MethodEntry* method = find_in_list(*block->compiled(), selector)) {
        return method;
      }
    }
    for (std::size_t index = block->count; index-- > 0;) {
      if (block->added()[index].name == selector) {
        return block->added() + index;
      }
    }
  }
  return nullptr;
}

} // namespace sendcheck::runtime
