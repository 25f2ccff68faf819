#include "selector.h"

#include "asm/offsets.h"
#include "base.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace sendcheck::runtime {
namespace {

static_assert(sizeof(objc_selector) == BUCKET_SIZE, "consecutive selectors fill adjacent buckets");

constexpr std::size_t max_selectors = std::size_t{1} << 24;
constexpr std::size_t arena_size = max_selectors * sizeof(objc_selector);
// No cache mask reaches the address bits that ASLR chooses, even with every selector cached.
constexpr std::size_t arena_alignment = 4 * arena_size;
constexpr std::size_t smallest_index = 64;

objc_selector* reserve_arena() {
  const std::size_t span = arena_size + arena_alignment;
  void* mapping =
      mmap(nullptr, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    fatal("cannot reserve address space for selectors: %s", std::strerror(errno));
  }
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(mapping) % arena_alignment;
  char* arena = static_cast<char*>(mapping) + padding;
  if (padding != 0) {
    munmap(mapping, padding);
  }
  munmap(arena + arena_size, arena_alignment - padding);
  if (mprotect(arena, arena_size, PROT_READ | PROT_WRITE) != 0) {
    fatal("cannot map the selector arena: %s", std::strerror(errno));
  }
  return reinterpret_cast<objc_selector*>(arena);
}

class SelectorTable {
public:
  SelectorTable()
      : builtins_{intern("load"), intern("initialize"), intern("resolveInstanceMethod:"),
                  intern("resolveClassMethod:")},
        builtin_count_(count_) {}

  const BuiltinSelectors& builtins() const { return builtins_; }

  SEL intern(const char* name) {
    const std::string_view text = name;
    const std::size_t hash = std::hash<std::string_view>()(text);
    SEL& entry = index_entry(name, hash);
    if (entry != nullptr) {
      return entry;
    }
    if (count_ == max_selectors) {
      fatal("cannot register '%s': the limit is %zu selectors", name, max_selectors);
    }
    SEL selector = &arena_[count_];
    *selector = {names_.emplace_front(text).c_str(), hash};
    entry = selector;
    if (++count_ > index_.size() / 2) {
      rebuild_index(index_.size() * 2);
    }
    return selector;
  }

  bool holds(const void* pointer) const {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(arena_);
    return offset < count_ * sizeof(objc_selector) && offset % sizeof(objc_selector) == 0;
  }

  void keep_only_builtins() {
    while (count_ > builtin_count_) {
      arena_[--count_] = {};
      names_.pop_front();
    }
    rebuild_index(smallest_index);
  }

private:
  // The entry that holds the name, or the empty one where it belongs.
  SEL& index_entry(const char* name, std::size_t hash) {
    for (std::size_t position = hash;; ++position) {
      SEL& entry = index_[position & (index_.size() - 1)];
      if (entry == nullptr || (entry->hash == hash && std::strcmp(entry->name, name) == 0)) {
        return entry;
      }
    }
  }

  void rebuild_index(std::size_t size) {
    index_ = std::vector<SEL>(size);
    for (SEL selector = arena_; selector != arena_ + count_; ++selector) {
      index_entry(selector->name, selector->hash) = selector;
    }
  }

  objc_selector* const arena_ = reserve_arena();
  std::size_t count_ = 0;
  std::forward_list<std::string> names_;                      // Newest first.
  std::vector<SEL> index_ = std::vector<SEL>(smallest_index); // Open addressing, at most half full.
  const BuiltinSelectors builtins_;
  const std::size_t builtin_count_;
};

} // namespace

const BuiltinSelectors& builtin_selectors() {
  return global<SelectorTable>().builtins();
}

SEL register_selector(const char* name) {
  return global<SelectorTable>().intern(name);
}

bool is_selector(const void* pointer) {
  return global<SelectorTable>().holds(pointer);
}

void reset_selectors() {
  global<SelectorTable>().keep_only_builtins();
}

} // namespace sendcheck::runtime
