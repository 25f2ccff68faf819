// Correct searches, in the styles that libraries use and with the instructions that those need.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint64_t key, a, b;
} Row;
typedef struct {
  int32_t key, a;
} Pair;
typedef struct {
  int32_t to_key, a, b;
} Small;

static int three_way(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int compare(const void* key, const void* row) {
  return three_way(*(const uint64_t*)key, ((const Row*)row)->key);
}

// glibc inlines it only when optimizing for speed.
const Row* library_bsearch(uint64_t key, const Row* rows, size_t count) {
  return bsearch(&key, rows, count, sizeof *rows, compare);
}

const Row* shrinking_count(const uint64_t* key, const Row* rows, size_t count) {
  while (count > 0) {
    const Row* pivot = rows + (count >> 1);
    const int order = compare(key, pivot);
    if (order == 0) {
      return pivot;
    }
    if (order > 0) {
      rows = pivot + 1;
      count--;
    }
    count >>= 1;
  }
  return NULL;
}

size_t fixed_trip_count(const Row* rows, size_t size, uint64_t key) {
  if (size == 0) {
    return 0;
  }
  size_t base = 0;
  while (size > 1) {
    const size_t half = size / 2;
    __builtin_prefetch(rows + base + half / 2);
    base = rows[base + half].key > key ? base : base + half;
    size -= half;
  }
  return base + (rows[base].key <= key);
}

size_t powers_of_two(uint64_t key, const Row* rows, uint32_t count) {
  size_t below = 0;
  for (size_t step = count == 0 ? 0 : (size_t)1 << (31 - __builtin_clz(count)); step > 0;
       step /= 2) {
    if (below + step <= count && rows[below + step - 1].key < key) {
      below += step;
    }
  }
  return below;
}

size_t bit_by_bit(uint64_t key, const Row* rows, size_t count) {
  size_t below = 0;
  for (int bit = count == 0 ? -1 : 63 - __builtin_clzll(count); bit >= 0; bit--) {
    const size_t next = below + ((size_t)1 << bit);
    if (next <= count && rows[next - 1].key < key) {
      below = next;
    }
  }
  return below;
}

const Row* one_long_step(const Row* first, const Row* end, uint64_t key) {
  const size_t count = (size_t)(end - first);
  if (count == 0) {
    return end;
  }
  size_t step = (size_t)1 << (63 - __builtin_clzll(count));
  if (first[step - 1].key < key) {
    first = end - step;
  }
  for (step /= 2; step != 0; step /= 2) {
    first += first[step - 1].key < key ? step : 0;
  }
  return first + (first->key < key);
}

size_t galloping(uint64_t key, const Row* rows, size_t count) {
  size_t high = 1;
  while (high <= count && rows[high - 1].key < key) {
    high *= 2;
  }
  size_t low = high / 2;
  high = high - 1 < count ? high - 1 : count;
  while (low < high) {
    const size_t middle = (low & high) + ((low ^ high) >> 1);
    if (rows[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

const char* by_bytes(uint64_t key, const char* first, const char* end) {
  size_t count = (size_t)(end - first) / sizeof(Row);
  while (count != 0) {
    const size_t half = count / 2;
    if (((const Row*)first)[half].key < key) {
      first += (half + 1) * sizeof(Row);
      count -= half + 1;
    } else {
      count = half;
    }
  }
  return first;
}

int remembered_index(const uint16_t* keys, int count, uint16_t key) {
  int found = -1;
  for (int low = 0, high = count - 1; low <= high;) {
    const int middle = (int)(((unsigned)low + (unsigned)high) >> 1);
    if (keys[middle] <= key) {
      found = keys[middle] == key ? middle : found;
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  return found;
}

int by_difference(int8_t key, const int8_t* keys, int count) {
  for (int low = 0, high = count; low < high;) {
    const int middle = low + (high - low) / 2, order = key - keys[middle];
    if (order == 0) {
      return middle;
    }
    high = order < 0 ? middle : high;
    low = order < 0 ? low : middle + 1;
  }
  return -1;
}

const Pair* open_interval(int32_t key, const Pair* pairs, int64_t count) {
  int64_t low = -1, high = count;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    if (pairs[middle].key <= key) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low < 0 ? NULL : pairs + low;
}

const Small* through_references(uintptr_t key, const Small* rows, uint32_t count) {
  for (const Small* base = rows; count != 0; count >>= 1) {
    const Small* probe = base + (count >> 1);
    const int order = three_way(key, *(const uintptr_t*)((const char*)probe + probe->to_key));
    if (order == 0) {
      while (probe > rows &&
             *(const uintptr_t*)((const char*)(probe - 1) + probe[-1].to_key) == key) {
        probe--;
      }
      return probe;
    }
    if (order > 0) {
      base = probe + 1;
      count--;
    }
  }
  return NULL;
}

__attribute__((noinline)) const Row* callee(const Row* first, const Row* end, const uint64_t* key) {
  while (first < end) {
    const Row* middle = first + (end - first) / 2;
    if (middle->key < *key) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

const Row* tail_call(const uint64_t* key, const Row* rows, uint32_t count) {
  return callee(rows, rows + count, key);
}

const Row* passes_a_local(uint64_t key, const Row* rows, uint32_t count) {
  const Row* found = callee(rows, rows + count, &key);
  return found != rows + count && found->key == key ? found : NULL;
}

// Without optimization, the bounds get their first values from a call.
uint64_t cleared_bounds(uint64_t key, const Row* rows, uint32_t count) {
  struct {
    uint64_t low, high;
  } span;
  size_t size = sizeof span;
  memset(&span, 0, size); // NOLINT(clang-analyzer-security.insecureAPI.*)
  for (span.high = count; span.low != span.high;) {
    const uint64_t middle = (span.low + span.high) / 2;
    if (rows[middle].key < key) {
      span.low = middle + 1;
    } else {
      span.high = middle;
    }
  }
  return span.low;
}

uint32_t short_indices(uint64_t key, const Row* rows, uint32_t count) {
  uint16_t low = 0, high = (uint16_t)count;
  while (low != high) {
    const uint16_t middle = (uint16_t)((low + high) / 2);
    if (rows[middle].key < key) {
      low = (uint16_t)(middle + 1);
    } else {
      high = middle;
    }
  }
  return low;
}
