#include "selector.h"

#include "asm/offsets.h"
#include "base.h"
#include "flat_set.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <forward_list>
#include <set>
#include <string>
#include <string_view>

namespace sendcheck::runtime {
namespace {

static_assert(sizeof(objc_selector) == BUCKET_SIZE, "consecutive selectors fill adjacent buckets");

constexpr std::size_t max_selectors = std::size_t{1} << 24;
constexpr std::size_t arena_size = max_selectors * sizeof(objc_selector);
// No cache mask reaches the address bits that ASLR chooses, even with every selector cached.
constexpr std::size_t arena_alignment = 4 * arena_size;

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

struct Name {
  const char* text;
  std::uint32_t hash;

  bool operator==(const Name& other) const {
    return hash == other.hash && std::strcmp(text, other.text) == 0;
  }
};

struct SelectorNames {
  static Name of(SEL selector) { return {selector->name, selector->hash}; }
  static std::size_t hash(Name name) { return name.hash; }
};

class SelectorTable {
public:
  SelectorTable()
      : builtins_{intern("load"), intern("initialize"), intern("resolveInstanceMethod:"),
                  intern("resolveClassMethod:")},
        builtin_count_(count_) {}

  const BuiltinSelectors& builtins() const { return builtins_; }

  SEL intern(const char* name) {
    const std::string_view text = name;
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
    if (SEL known = index_.find({name, hash})) {
      return known;
    }
    if (count_ == max_selectors) {
      fatal("cannot register '%s': the limit is %zu selectors", name, max_selectors);
    }
    SEL selector = &arena_[count_++];
    *selector = {names_.emplace_front(text).c_str(), hash};
    index_.put(selector);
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
    index_ = {};
    for (std::size_t index = 0; index < count_; ++index) {
      arena_[index] = {arena_[index].name, arena_[index].hash};
      index_.put(&arena_[index]);
    }
  }

private:
  objc_selector* const arena_ = reserve_arena();
  std::size_t count_ = 0;
  std::forward_list<std::string> names_; // Newest first.
  FlatSet<SEL, SelectorNames> index_;
  const BuiltinSelectors builtins_;
  const std::size_t builtin_count_;
};

struct LastingTexts {
  std::set<std::string> all;
  const char* latest = "";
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
  global<LastingTexts>() = {};
}

const char* lasting_copy(const char* text) {
  auto& [all, latest] = global<LastingTexts>();
  if (std::strcmp(text, latest) != 0) {
    latest = all.emplace(text).first->c_str();
  }
  return latest;
}

} // namespace sendcheck::runtime
