/* Searches for the prover to judge, right and wrong. */
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uintptr_t key;
  uintptr_t rest[2];
} Entry;

#define SEARCH(name) const Entry* name(uintptr_t key, const Entry* first, uint32_t count)

enum Edit {
  unedited,
  at_least_after_equality,
  no_rewind,
  one_rewind,
  count_kept,
  base_at_probe,
  signed_keys,
  rewind_past_first,
  narrow_offset,
  blind_to_long_lists
};

/* The probe loop. Each caller passes a constant, so only its own edit is compiled in. */
static inline __attribute__((always_inline)) const Entry*
probe_loop(uintptr_t key, const Entry* first, uint32_t count, enum Edit edit) {
  if (edit == blind_to_long_lists && count == UINT32_MAX) {
    return NULL;
  }
  const Entry* base = first;
  for (; count != 0; count >>= 1) {
    const Entry* probe = base + (count >> 1);
    if (edit == narrow_offset) {
      probe = (const Entry*)((const char*)base + (count >> 1) * (uint32_t)sizeof(Entry));
    }
    if (key == probe->key) {
      while (edit != no_rewind && (edit == rewind_past_first ? probe >= first : probe > first) &&
             key == probe[-1].key) {
        probe--;
        if (edit == one_rewind) {
          break;
        }
      }
      return probe;
    }
    if (edit == signed_keys               ? (intptr_t)key > (intptr_t)probe->key
        : edit == at_least_after_equality ? key >= probe->key
                                          : key > probe->key) {
      base = edit == base_at_probe ? probe : probe + 1;
      count -= edit != count_kept;
    }
  }
  return NULL;
}

#define EDITED(edit)                                                                               \
  SEARCH(probe_##edit) {                                                                           \
    return probe_loop(key, first, count, edit);                                                    \
  }

EDITED(unedited)
EDITED(at_least_after_equality)
EDITED(no_rewind)
EDITED(one_rewind)
EDITED(count_kept)
EDITED(base_at_probe)
EDITED(signed_keys)
EDITED(rewind_past_first)
EDITED(narrow_offset)
EDITED(blind_to_long_lists)

SEARCH(linear_tail) {
  const Entry* base = first;
  for (; count > 4; count >>= 1) {
    const Entry* probe = base + (count >> 1);
    if (key == probe->key) {
      while (probe > first && key == probe[-1].key) {
        probe--;
      }
      return probe;
    }
    if (key > probe->key) {
      base = probe + 1;
      count--;
    }
  }
  for (; count != 0; count--, base++) {
    if (base->key == key) {
      return base;
    }
  }
  return NULL;
}

SEARCH(branchless) {
  if (count == 0) {
    return NULL;
  }
  const Entry* base = first;
  while (count > 1) {
    const uint32_t half = count / 2;
    base = base[half - 1].key < key ? base + half : base;
    count -= half;
  }
  return base->key == key ? base : NULL;
}

SEARCH(low_high) {
  uint32_t low = 0;
  uint32_t high = count;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (first[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && first[low].key == key ? first + low : NULL;
}

SEARCH(low_high_overflow) {
  uint32_t low = 0;
  uint32_t high = count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (first[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && first[low].key == key ? first + low : NULL;
}

SEARCH(linear_scan) {
  for (size_t index = 0; index < count; index++) {
    if (first[index].key == key) {
      return first + index;
    }
  }
  return NULL;
}

SEARCH(low_high_wide) {
  size_t low = 0;
  size_t high = count;
  while (low != high) {
    const size_t middle = (low + high) / 2;
    if (key <= first[middle].key) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low != count && first[low].key == key ? &first[low] : NULL;
}

/* Signed and inclusive bounds, and a match that is remembered. */
SEARCH(low_high_inclusive) {
  const Entry* found = NULL;
  int64_t low = 0;
  int64_t high = (int64_t)count - 1;
  while (low <= high) {
    const int64_t middle = low + (high - low) / 2;
    if (first[middle].key < key) {
      low = middle + 1;
    } else {
      found = first[middle].key == key ? first + middle : found;
      high = middle - 1;
    }
  }
  return found;
}

/* As std::lower_bound is usually written. */
SEARCH(base_count) {
  const Entry* end = first + count;
  for (size_t left = count; left > 0;) {
    const size_t half = left / 2;
    if (first[half].key < key) {
      first += half + 1;
      left -= half + 1;
    } else {
      left = half;
    }
  }
  return first != end && first->key == key ? first : NULL;
}

/* Stops at a match if the entry before it differs. */
SEARCH(three_way) {
  uint32_t low = 0;
  uint32_t high = count;
  while (low < high) {
    const uint32_t middle = low + ((high - low) >> 1);
    if (first[middle].key < key) {
      low = middle + 1;
    } else if (first[middle].key > key || (middle > 0 && first[middle - 1].key == key)) {
      high = middle;
    } else {
      return first + middle;
    }
  }
  return NULL;
}

SEARCH(branchless_by_mask) {
  if (count == 0) {
    return NULL;
  }
  size_t base = 0;
  for (size_t left = count; left > 1; left -= left / 2) {
    base += (left / 2) & -(size_t)(first[base + left / 2].key < key);
  }
  base += first[base].key < key;
  return base < count && first[base].key == key ? first + base : NULL;
}

SEARCH(scan_until_larger) {
  const Entry* end = first + count;
  while (first != end && first->key < key) {
    first++;
  }
  return first != end && first->key == key ? first : NULL;
}

SEARCH(never_narrows) {
  uint32_t low = 0;
  uint32_t high = count;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (((const volatile Entry*)first)[middle].key < key) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low < count && first[low].key == key ? first + low : NULL;
}

/* The probe loop with indices, for any layout. */
#define INDEXED(name, stride, key_offset)                                                          \
  typedef struct {                                                                                 \
    uintptr_t word[(stride) / 8];                                                                  \
  } name##_entry;                                                                                  \
  const name##_entry* name(uintptr_t key, const name##_entry* first, uint32_t count) {             \
    for (size_t base = 0, left = count; left != 0; left >>= 1) {                                   \
      size_t probe = base + (left >> 1);                                                           \
      if (key == first[probe].word[(key_offset) / 8]) {                                            \
        while (probe > 0 && key == first[probe - 1].word[(key_offset) / 8]) {                      \
          probe--;                                                                                 \
        }                                                                                          \
        return first + probe;                                                                      \
      }                                                                                            \
      if (key > first[probe].word[(key_offset) / 8]) {                                             \
        base = probe + 1;                                                                          \
        left--;                                                                                    \
      }                                                                                            \
    }                                                                                              \
    return NULL;                                                                                   \
  }

INDEXED(stride_8, 8, 0)
INDEXED(stride_40_key_16, 40, 16)
