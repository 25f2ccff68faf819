#include "constant_cache.h"

#include "class.h"
#include "class_table.h"
#include "message_log.h"
#include "realize.h"
#include "slots.h"

#include <algorithm>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

constexpr std::size_t largest_capacity = 65'536;

using Methods = std::unordered_map<SEL, Slot>;

// Nothing unless `fallback` is nil or an ancestor.
std::optional<Methods> methods_below(Class cls, Class fallback) {
  Methods methods;
  for (CycleGuard guard; cls != fallback; cls = cls->superclass, guard.count_step()) {
    if (cls == nullptr) {
      return {};
    }
    const MethodLists& lists = state_of(cls).methods;
    for (const MethodEntry* method : lists.all()) {
      methods.emplace(name_of(*method), slot_of(*lists.find(name_of(*method))));
    }
  }
  return methods;
}

bool fit_without_collision(const Methods& methods, std::size_t capacity) {
  std::vector<bool> is_taken(capacity);
  for (const auto& method : methods) {
    const std::size_t home = home_of(method.first, capacity);
    if (is_taken[home]) {
      return false;
    }
    is_taken[home] = true;
  }
  return methods.size() <= occupancy_limit(capacity);
}

// Rule 49: building the cache must not make a resolver run again.
std::unordered_set<SEL> remembered_misses(Class cls) {
  if (const ConstantCache* constant = state_of(cls).cache.constant()) {
    return constant->misses;
  }
  std::unordered_set<SEL> misses;
  for (const Bucket& bucket : table_of(cls)) {
    if (bucket.slot == &sendcheck_forward_slot) {
      misses.insert(bucket.selector);
    }
  }
  return misses;
}

bool make_constant(Class cls, Class fallback) {
  CacheStorage& storage = realize(cls).cache;
  if (storage.constant() != nullptr && storage.constant()->fallback == fallback) {
    return true;
  }
  const std::optional<Methods> methods = methods_below(cls, fallback);
  if (!methods || cls == fallback || message_logging_is_on) {
    return false;
  }
  // A reader may hold the old mask, so the table cannot shrink.
  std::size_t capacity = std::max(first_capacity, table_of(cls).size());
  while (capacity <= largest_capacity && !fit_without_collision(*methods, capacity)) {
    capacity *= 2;
  }
  if (capacity > largest_capacity) {
    return false;
  }
  const Table table = storage.tables.add_on_own_pages(capacity);
  for (const auto& [selector, slot] : *methods) {
    table[home_of(selector, capacity)] = {selector, slot};
  }
  Tables::set_writable(table, false);

  if (!storage.extras) {
    storage.extras = std::make_unique<CacheExtras>();
  }
  storage.extras->constant = ConstantCache{table, fallback, remembered_misses(cls)};
  if (state_of(cls).initialized) { // Otherwise the first store publishes it (rule 21).
    publish(cls, table);
  }
  return true;
}

} // namespace

bool constant_cache_covers(Class cls, Class holder) {
  Class fallback = state_of(cls).cache.constant()->fallback;
  while (cls != holder && cls != fallback) {
    cls = cls->superclass;
  }
  return cls != fallback;
}

void store_beside_constant_cache(Class cls, SEL selector, Slot slot) {
  ConstantCache& constant = *state_of(cls).cache.constant();
  if (slot == &sendcheck_forward_slot) {
    constant.misses.insert(selector);
  } else if (Bucket& bucket = probe(constant.table, selector);
             bucket.selector != nullptr && bucket.slot != slot) {
    Tables::set_writable(constant.table, true);
    store_release(bucket.slot, slot);
    Tables::set_writable(constant.table, false);
  }
  if (cls->cache_table != constant.table.data()) {
    publish(cls, constant.table);
  }
}

void drop_constant_cache(Class cls) {
  std::optional<ConstantCache>& constant = state_of(cls).cache.extras->constant;
  Tables::set_writable(constant->table, true);
  constant.reset();
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

BOOL sendcheck_make_cache_constant(Class cls, Class fallback) {
  const Lock lock(runtime_lock);
  return cls && make_constant(cls, fallback) ? YES : NO;
}

BOOL sendcheck_cache_is_constant(Class cls) {
  const Lock lock(runtime_lock);
  return cls && realize(cls).cache.constant() != nullptr ? YES : NO;
}
