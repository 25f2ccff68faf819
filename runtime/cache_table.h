// The tables of the method cache, and their memory. asm/offsets.h describes the layout.
#pragma once

#include "asm/offsets.h"

#include <objc/objc.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace sendcheck::runtime {

// Where a send finds its IMP. Pointing at the method itself makes a change of IMP need no flush.
using Slot = const IMP*;

// Aligned, because a probe that races with growth masks the distance between two tables.
struct alignas(BUCKET_SIZE) Bucket {
  SEL selector;
  Slot slot;
};

static_assert(offsetof(Bucket, selector) == BUCKET_SELECTOR);
static_assert(offsetof(Bucket, slot) == BUCKET_SLOT);
static_assert(sizeof(Bucket) == BUCKET_SIZE);

// Its size is a power of two.
using Table = std::span<Bucket>;

constexpr std::size_t first_capacity = 4;

// At most three quarters full, so every probe ends at an empty bucket and the shared one-bucket
// table is never written.
constexpr std::size_t occupancy_limit(std::size_t capacity) {
  return capacity / 4 * 3;
}

inline std::size_t home_of(SEL selector, std::size_t capacity) {
  return reinterpret_cast<std::uintptr_t>(selector) / sizeof(Bucket) & (capacity - 1);
}

// The bucket that holds `selector`, or the empty one that ends its probe.
inline Bucket& probe(Table table, SEL selector) {
  for (std::size_t index = home_of(selector, table.size());; ++index) {
    Bucket& bucket = table[index & (table.size() - 1)];
    if (bucket.selector == selector || bucket.selector == nullptr) {
      return bucket;
    }
  }
}

// Owns every table that a class has had, since a reader may still be in any of them.
class Tables {
public:
  Tables() = default;
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;
  ~Tables();

  // Both give an empty table.
  Table add(std::size_t capacity);
  Table add_on_own_pages(std::size_t capacity);

  // For a table on its own pages.
  static void set_writable(Table table, bool is_writable);

private:
  struct alignas(Bucket) Header {
    Header* older;
    std::size_t mapped_bytes; // Zero on the heap.
  };

  Table adopt(void* memory, std::size_t capacity, std::size_t mapped_bytes);

  Header* newest_ = nullptr;
};

} // namespace sendcheck::runtime
