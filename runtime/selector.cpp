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
#include <vector>

namespace sendcheck::runtime {
namespace {

static_assert(sizeof(objc_selector) == BUCKET_SIZE, "consecutive selectors fill adjacent buckets");

constexpr std::size_t arena_capacity = std::size_t{1} << 20;
constexpr std::size_t arena_size = arena_capacity * sizeof(objc_selector);
// No cache mask reaches the address bits that ASLR chooses.
constexpr std::uintptr_t arena_alignment = 1 << 30;

std::uintptr_t map_near(std::uintptr_t hint) {
  void* mapping = mmap(reinterpret_cast<void*>(hint), arena_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    fatal("cannot map memory for selectors: %s", std::strerror(errno));
  }
  return reinterpret_cast<std::uintptr_t>(mapping);
}

// Reserving enough to hold an aligned part would fail under a limit on address space. An arena that
// stays unaligned works too, but its collisions differ from run to run.
objc_selector* map_arena() {
  constexpr std::uintptr_t most_tries = 64;
  std::uintptr_t arena = map_near(0);
  for (std::uintptr_t tries = 0; arena % arena_alignment != 0 && tries < most_tries; ++tries) {
    munmap(reinterpret_cast<void*>(arena), arena_size);
    arena = map_near((arena / arena_alignment - tries) * arena_alignment);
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

  SEL find(const char* name) const { return index_.find(hashed(name)); }

  SEL intern(const char* name) {
    const Name key = hashed(name);
    if (SEL known = index_.find(key)) {
      return known;
    }
    if (count_ == arenas_.size() * arena_capacity) {
      arenas_.push_back(map_arena());
    }
    SEL selector = at(count_++);
    *selector = {names_.emplace_front(name).c_str(), key.hash};
    index_.put(selector);
    return selector;
  }

  bool holds(const void* pointer) const {
    return std::ranges::any_of(arenas_, [pointer](const objc_selector* arena) {
      const std::uintptr_t offset =
          reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(arena);
      return offset < arena_size && offset % sizeof(objc_selector) == 0 &&
             arena[offset / sizeof(objc_selector)].name != nullptr;
    });
  }

  void keep_only_builtins() {
    while (count_ > builtin_count_) {
      *at(--count_) = {};
      names_.pop_front();
    }
    index_ = {};
    for (std::size_t index = 0; index < count_; ++index) {
      at(index)->overrides = 0;
      index_.put(at(index));
    }
  }

private:
  static Name hashed(const char* name) {
    return {name, static_cast<std::uint32_t>(std::hash<std::string_view>()(name))};
  }

  SEL at(std::size_t index) const {
    return arenas_[index / arena_capacity] + index % arena_capacity;
  }

  std::vector<objc_selector*> arenas_;
  std::size_t count_ = 0;
  std::forward_list<std::string> names_; // Newest first.
  FlatSet<SEL, SelectorNames> index_;
  const BuiltinSelectors builtins_;
  const std::size_t builtin_count_;
};

struct KeptSelectors {
  std::vector<SEL*> places;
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

SEL keep_selector(SEL& kept, const char* name) {
  const Lock lock(runtime_lock);
  global<KeptSelectors>().places.push_back(&kept);
  store_release(kept, register_selector(name));
  return kept;
}

SEL find_selector(const char* name) {
  return global<SelectorTable>().find(name);
}

bool is_selector(const void* pointer) {
  return global<SelectorTable>().holds(pointer);
}

void reset_selectors() {
  global<SelectorTable>().keep_only_builtins();
  for (SEL* kept : std::exchange(global<KeptSelectors>().places, {})) {
    *kept = &not_kept_yet;
  }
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
