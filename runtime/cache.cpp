#include "cache.h"

#include "class.h"
#include "constant_cache.h"
#include "hierarchy.h"

#include <utility>

namespace sendcheck::runtime {
namespace {

constexpr Slot flushed = &sendcheck_flushed_slot;

// A larger table keeps lists of its answers, so that a flush costs no more than the stores did.
constexpr std::size_t largest_scanned = 64;

// The first steps are long, since each table that is outgrown stays allocated.
std::size_t next_capacity(std::size_t capacity) {
  return capacity < largest_scanned ? 4 * capacity : 2 * capacity;
}

// How many buckets past its home `selector` is, when it lies in `bucket`.
std::size_t displacement(Table table, const Bucket& bucket, SEL selector) {
  const auto index = static_cast<std::size_t>(&bucket - table.data());
  return (index - home_of(selector, table.size())) & (table.size() - 1);
}

// Each send of a displaced selector risks a mispredicted branch, so one makes a table grow early.
// In the smallest and the largest tables memory matters more.
bool is_crowded(Table table, std::size_t occupied, std::size_t new_displacement) {
  const std::size_t tolerated = table.size() >= 64 && table.size() < 2048 ? 0 : 16;
  return occupied == occupancy_limit(table.size()) ||
         (occupied >= table.size() / 8 && new_displacement > tolerated);
}

// For a table that no reader sees yet. Consecutive selectors fill long runs, and one that lands in
// a run moves the rest along rather than going to its end.
void place(Table table, Bucket carried) {
  for (std::size_t index = home_of(carried.selector, table.size()); carried.selector != nullptr;
       ++index) {
    Bucket& bucket = table[index & (table.size() - 1)];
    if (bucket.selector == nullptr || displacement(table, bucket, bucket.selector) <
                                          displacement(table, bucket, carried.selector)) {
      std::swap(bucket, carried);
    }
  }
}

bool has_answer(const Bucket& bucket) {
  return bucket.selector != nullptr && bucket.slot != flushed;
}

void note_answer(CacheStorage& storage, const Bucket& bucket) {
  storage.has_answers = true;
  storage.has_misses = storage.has_misses || bucket.slot == miss;
  if (storage.extras) {
    (bucket.slot == miss ? storage.extras->misses : storage.extras->hits)
        .push_back(bucket.selector);
  }
}

// Remembered misses move to the new table too: losing one would run a resolver again (rule 49).
void grow(Class cls, CacheStorage& storage, Bucket added) {
  const Table old_table = table_of(cls);
  PairState& pair = pair_of(cls);
  const Table table = old_table.size() == 1 && !std::exchange(pair.first_table_is_taken, true)
                          ? pair.first_table
                          : storage.tables.add(next_capacity(old_table.size()));
  for (const Bucket& bucket : old_table) {
    if (has_answer(bucket)) {
      place(table, bucket);
    }
  }
  place(table, added);
  publish(cls, table);
}

void flush_selectors(Table table, std::span<const SEL> selectors) {
  for (SEL selector : selectors) {
    if (Bucket& bucket = probe(table, selector); bucket.selector != nullptr) {
      store_release(bucket.slot, flushed);
    }
  }
}

void flush_misses(Class cls, CacheStorage& storage) {
  if (!std::exchange(storage.has_misses, false)) {
    return;
  }
  if (storage.extras) {
    flush_selectors(table_of(cls), storage.extras->misses);
    storage.extras->misses.clear();
    return;
  }
  for (Bucket& bucket : table_of(cls)) {
    if (bucket.slot == miss) {
      store_release(bucket.slot, flushed);
    }
  }
}

} // namespace

void publish(Class cls, Table table) {
  CacheStorage& storage = state_of(cls).cache;
  if (storage.extras) {
    storage.extras->hits.clear();
    storage.extras->misses.clear();
  } else if (table.size() > largest_scanned) {
    storage.extras = std::make_unique<CacheExtras>();
    storage.extras->hits.reserve(largest_scanned / 2); // Saves five reallocations.
  }
  storage.occupied = 0;
  storage.has_misses = false;
  for (const Bucket& bucket : table) {
    if (bucket.selector != nullptr) {
      ++storage.occupied;
      note_answer(storage, bucket);
    }
  }
  store_release(cls->cache_table, table.data());
  store_release(cls->cache_mask, (table.size() - 1) * sizeof(Bucket));
}

void cache_store(Class cls, SEL selector, Slot slot) {
  CacheStorage& storage = state_of(cls).cache;
  if (storage.constant() != nullptr) {
    store_beside_constant_cache(cls, selector, slot);
    return;
  }
  const Table table = table_of(cls);
  Bucket& bucket = probe(table, selector);
  if (bucket.selector == nullptr) {
    if (is_crowded(table, storage.occupied, displacement(table, bucket, selector))) {
      grow(cls, storage, {selector, slot});
      return;
    }
    ++storage.occupied;
  } else if (bucket.slot == slot) {
    return;
  }
  store_release(bucket.slot, slot);
  store_release(bucket.selector, selector);
  note_answer(storage, bucket);
}

void flush_cache(Class cls) {
  CacheStorage& storage = state_of(cls).cache;
  if (storage.constant() != nullptr) {
    drop_constant_cache(cls);
  }
  if (!std::exchange(storage.has_answers, false)) {
    return;
  }
  flush_misses(cls, storage);
  if (storage.extras) {
    flush_selectors(table_of(cls), storage.extras->hits);
    storage.extras->hits.clear();
    return;
  }
  for (Bucket& bucket : table_of(cls)) {
    if (bucket.selector != nullptr) {
      store_release(bucket.slot, flushed);
    }
  }
}

void flush_subtree(Class top) {
  for (Class cls = top; cls != nullptr; cls = next_in_subtree(top, cls)) {
    flush_cache(cls);
  }
}

void flush_for_new_methods(Class top, std::span<const SEL> names) {
  for (Class cls = top; cls != nullptr; cls = next_in_subtree(top, cls)) {
    CacheStorage& storage = state_of(cls).cache;
    if (ConstantCache* constant = storage.constant()) {
      if (constant_cache_covers(cls, top)) {
        flush_cache(cls);
      } else {
        constant->misses.clear();
      }
    } else if (names.size() > storage.occupied) {
      flush_cache(cls); // The cheaper of the two.
    } else {
      flush_selectors(table_of(cls), names);
      flush_misses(cls, storage);
    }
  }
}

} // namespace sendcheck::runtime
