// Retain counts. NSObject has room for nothing but its isa, and an object may lie in any memory, so
// each address has a word in a shadow of that memory. Finding it takes no lock and no search.
//
// A word is zero for an object with one reference and no flag, and so for one that is new.
#pragma once

#include "../base.h"
#include "locks.h"

namespace sendcheck::runtime {

using CountWord = std::uint32_t;

constexpr CountWord is_deallocating = 1, has_weak_references = 2, has_associations = 4;
constexpr CountWord one_retain = 8;
// A count that gets this high stays there, and its object is never freed.
constexpr CountWord pinned = ~(one_retain - 1);

// A region's words lie together, and only the pages of them that are used take memory. Allocators
// give multiples of 16, so each other remainder has a region of its own, which few programs need.
constexpr std::uintptr_t region_size = 1 << 22;

// Never zero.
inline std::uintptr_t region_of(std::uintptr_t address) {
  return address | (region_size - 16);
}

struct Shadow {
  std::uintptr_t region;
  std::uintptr_t origin; // Where the word of address zero would be.

  [[nodiscard]] CountWord* word_of(std::uintptr_t address) const {
    return reinterpret_cast<CountWord*>(origin + address / (16 / sizeof(CountWord)));
  }
};

// The first region of multiples of 16 to be used at each place. An entry is written once.
inline constinit std::array<Shadow, 4096> first_shadows = {};

enum class IfAbsent : bool { skip, add };

__attribute__((cold)) CountWord* search_count_word(std::uintptr_t address, IfAbsent policy);

template <IfAbsent Policy = IfAbsent::add>
CountWord* count_word(const void* object) {
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  const Shadow& shadow = first_shadows[address / region_size % first_shadows.size()];
  if (load_acquire(shadow.region) == region_of(address)) [[likely]] {
    return shadow.word_of(address);
  }
  return search_count_word(address, Policy);
}

// Replaces the word by `changed(word)` at one stroke, and returns the old one.
template <class Change>
CountWord change_count(const void* object, Change changed) {
  const std::atomic_ref word(*count_word(object));
  CountWord old = word.load(std::memory_order_relaxed);
  if (is_only_thread()) {
    word.store(changed(old), std::memory_order_relaxed);
    return old;
  }
  while (!word.compare_exchange_weak(old, changed(old), std::memory_order_acq_rel,
                                     std::memory_order_relaxed)) {
  }
  return old;
}

inline CountWord read_count(const void* object) {
  const CountWord* word = count_word<IfAbsent::skip>(object);
  return word != nullptr ? load_acquire(*word) : 0;
}

// For memory that is about to hold another object, or none.
inline void clear_count(const void* object) {
  if (CountWord* word = count_word<IfAbsent::skip>(object); word && load_acquire(*word) != 0) {
    store_release(*word, 0);
  }
}

inline void set_flag(const void* object, CountWord flag) {
  change_count(object, [flag](CountWord word) { return word | flag; });
}

inline CountWord with_retain(CountWord word) {
  return __builtin_add_overflow(word, one_retain, &word) ? word - one_retain : word;
}

inline void add_retain(const void* object) {
  change_count(object, [](CountWord word) { return with_retain(word); });
}

// False once the last reference has gone.
inline bool try_retain(const void* object) {
  const auto unless_gone = [](CountWord word) {
    return (word & is_deallocating) != 0 ? word : with_retain(word);
  };
  return (change_count(object, unless_gone) & is_deallocating) == 0;
}

// True for the one caller that gives up the last reference.
inline bool drop_retain(const void* object) {
  const CountWord old = change_count(object, [](CountWord word) {
    return word < one_retain ? word | is_deallocating : word >= pinned ? word : word - one_retain;
  });
  return old < one_retain && (old & is_deallocating) == 0;
}

} // namespace sendcheck::runtime
