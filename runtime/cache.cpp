#include "cache.h"

#include "class.h"
#include "constant_cache.h"
#include "hierarchy.h"

#include <utility>

namespace sendcheck::runtime {
namespace {

constexpr Slot miss = &sendcheck_forward_slot;
constexpr Slot flushed = &sendcheck_flushed_slot;

// A larger table keeps lists of its answers, so that a flush costs no more than the stores did.
constexpr std::size_t largest_scanned = 64;

// The first steps are long, since each table that is outgrown stays allocated.
std::size_t next_capacity(std::size_t capacity) {
  return capacity < largest_scanned ? 4 * capacity : 2 * capacity;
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
void grow(Class cls, CacheStorage& storage) {
  const Table old_table = table_of(cls);
  PairState& pair = pair_of(cls);
  const Table table = old_table.size() == 1 && !std::exchange(pair.first_table_is_taken, true)
                          ? pair.first_table
                          : storage.tables.add(next_capacity(old_table.size()));
  for (const Bucket& bucket : old_table) {
    if (has_answer(bucket)) {
      probe(table, bucket.selector) = bucket;
    }
  }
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
  Bucket* bucket = &probe(table_of(cls), selector);
  if (bucket->selector == nullptr) {
    if (storage.occupied == occupancy_limit(table_of(cls).size())) {
      grow(cls, storage);
      bucket = &probe(table_of(cls), selector);
    }
    ++storage.occupied;
  } else if (bucket->slot == slot) {
    return;
  }
  store_release(bucket->slot, slot);
  store_release(bucket->selector, selector);
  note_answer(storage, *bucket);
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
