// The method cache; asm/offsets.h has its layout.
//
// Readers take no lock: the sends, objc_msgLookup and sendcheck_cache_find, all in assembly.
// Writers hold the runtime lock: cache_store and the flushes. Readers are safe because
//   - a bucket's selector is written once, after its slot;
//   - a flush only redirects slots;
//   - growth publishes the table before the mask, and keeps the old table as long as the class.
#pragma once

#include "asm/offsets.h"

#include <objc/objc.h>

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>

namespace sendcheck::runtime {

// Where a send finds its IMP. Pointing at the method itself makes a change of IMP need no flush.
using Slot = const IMP*;

extern "C" {
__attribute__((visibility("hidden"))) extern const IMP sendcheck_forward_slot;
__attribute__((visibility("hidden"))) extern const IMP sendcheck_flushed_slot;

// A method's slot, the forward slot for a remembered miss, or null if the cache has no answer.
__attribute__((visibility("hidden"))) Slot sendcheck_cache_find(Class cls, SEL selector);
}

struct Bucket {
  SEL selector;
  Slot slot;
};

static_assert(offsetof(Bucket, selector) == BUCKET_SELECTOR);
static_assert(offsetof(Bucket, slot) == BUCKET_SLOT);
static_assert(sizeof(Bucket) == BUCKET_SIZE);
// A probe that races with growth masks the distance between two tables.
static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ % BUCKET_SIZE == 0);

// The part of a cache that only writers use.
struct CacheStorage {
  std::unique_ptr<Bucket[]> table;
  std::forward_list<std::unique_ptr<Bucket[]>> outgrown;
  std::uint32_t occupied = 0; // Buckets with a selector, flushed ones included.
  bool has_answers = false;
};

// These require the runtime lock and a realized class.
void cache_store(Class cls, SEL selector, Slot slot);
void flush_cache(Class cls);
void flush_subtree(Class top);

} // namespace sendcheck::runtime
