#include "cache.h"

#include "class.h"
#include "hierarchy.h"

#include <span>
#include <utility>

namespace sendcheck::runtime {
namespace {

constexpr std::size_t first_capacity = 4;

std::span<Bucket> buckets_of(Class cls) {
  return {cls->cache_table, cls->cache_mask / sizeof(Bucket) + 1};
}

// At most three quarters full, so every probe ends at an empty bucket and the shared one-bucket
// table is never written.
std::size_t occupancy_limit(std::size_t capacity) {
  return capacity / 4 * 3;
}

// The bucket that holds `selector`, or the empty one that ends its probe.
Bucket& probe(std::span<Bucket> buckets, SEL selector) {
  const std::size_t home = reinterpret_cast<std::uintptr_t>(selector) / sizeof(Bucket);
  for (std::size_t index = home;; ++index) {
    Bucket& bucket = buckets[index & (buckets.size() - 1)];
    if (bucket.selector == selector || bucket.selector == nullptr) {
      return bucket;
    }
  }
}

// Remembered misses move to the new table too: losing one would run a resolver again (rule 49).
void grow(Class cls, CacheStorage& storage) {
  const std::span<Bucket> old_buckets = buckets_of(cls);
  const std::size_t capacity = storage.table ? 2 * old_buckets.size() : first_capacity;
  auto table = std::make_unique<Bucket[]>(capacity);
  storage.occupied = 0;
  for (const Bucket& bucket : old_buckets) {
    if (bucket.selector != nullptr && bucket.slot != &sendcheck_flushed_slot) {
      probe({table.get(), capacity}, bucket.selector) = bucket;
      ++storage.occupied;
    }
  }
  if (storage.table) {
    storage.outgrown.push_front(std::move(storage.table));
  }
  storage.table = std::move(table);
  store_release(cls->cache_table, storage.table.get());
  store_release(cls->cache_mask, (capacity - 1) * sizeof(Bucket));
}

} // namespace

void cache_store(Class cls, SEL selector, Slot slot) {
  CacheStorage& storage = state_of(cls).cache;
  storage.has_answers = true;
  Bucket* bucket = &probe(buckets_of(cls), selector);
  if (bucket->selector == selector) {
    store_release(bucket->slot, slot);
    return;
  }
  if (storage.occupied == occupancy_limit(buckets_of(cls).size())) {
    grow(cls, storage);
    bucket = &probe(buckets_of(cls), selector);
  }
  store_release(bucket->slot, slot);
  store_release(bucket->selector, selector);
  ++storage.occupied;
}

void flush_cache(Class cls) {
  if (!std::exchange(state_of(cls).cache.has_answers, false)) {
    return;
  }
  for (Bucket& bucket : buckets_of(cls)) {
    if (bucket.selector != nullptr) {
      store_release(bucket.slot, &sendcheck_flushed_slot);
    }
  }
}

void flush_subtree(Class top) {
  for (Class cls = top; cls != nullptr; cls = next_in_subtree(top, cls)) {
    flush_cache(cls);
  }
}

} // namespace sendcheck::runtime
