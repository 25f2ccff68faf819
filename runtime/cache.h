// The method cache.
//
// Readers take no lock: the sends, objc_msgLookup and sendcheck_cache_find, all in assembly.
// Writers hold the runtime lock: cache_store, the flushes and constant_cache.cpp. Readers are safe
// because
//   - a bucket's selector is written once, after its slot;
//   - a flush only redirects slots;
//   - a new table is never smaller, and is published after its contents and before its mask;
//   - an old table lives as long as the class.
#pragma once

#include "cache_table.h"

#include <memory>
#include <optional>
#include <unordered_set>
#include <vector>

namespace sendcheck::runtime {

extern "C" {
__attribute__((visibility("hidden"))) extern const IMP sendcheck_forward_slot;
__attribute__((visibility("hidden"))) extern const IMP sendcheck_flushed_slot;

// A method's slot, the forward slot for a remembered miss, or null if the cache has no answer.
__attribute__((visibility("hidden"))) Slot sendcheck_cache_find(Class cls, SEL selector);
}

constexpr Slot miss = &sendcheck_forward_slot;

// A read-only table of every method from a class up to, but without, `fallback`.
struct ConstantCache {
  Table table;
  Class fallback;
  std::unordered_set<SEL> misses = {}; // Remembered here, as the table cannot take them.
};

// What only a large or a constant cache needs.
struct CacheExtras {
  // The selectors answered since the last flush, which spares it a scan of the table.
  std::vector<SEL> hits, misses;
  std::optional<ConstantCache> constant;
};

// The part of a cache that only writers use.
struct CacheStorage {
  Tables tables;
  std::unique_ptr<CacheExtras> extras;
  std::uint32_t occupied = 0; // Buckets with a selector, flushed ones included.
  bool has_answers = false;
  bool has_misses = false;

  [[nodiscard]] ConstantCache* constant() const {
    return extras && extras->constant ? &*extras->constant : nullptr;
  }
};

// The rest require the runtime lock and a realized class.

void cache_store(Class cls, SEL selector, Slot slot);

// Makes a filled table the one that readers see, and counts its entries.
void publish(Class cls, Table table);

void flush_cache(Class cls);
void flush_subtree(Class top);

// What flush_subtree does for the rules, once `top` has gained methods with these names: drops
// their entries and all remembered misses. Other hits are still right, and stay.
void flush_for_new_methods(Class top, std::span<const SEL> names);

} // namespace sendcheck::runtime
