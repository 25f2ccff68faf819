// The searches of sorted method lists. They are alone in this file so that they stay out-of-line
// leaves: the machine code that `sendcheck prove` reads is then the code that dispatch runs.

#include <objc/sendcheck.h>

#ifdef __clang__
#define UNPREDICTABLE __builtin_unpredictable
#else
#define UNPREDICTABLE
#endif

__attribute__((noinline)) const sendcheck_method*
sendcheck_find_method(uintptr_t key, const sendcheck_method* first, uint32_t count) {
  // Every entry named `key` lies in [base, base + count).
  for (const sendcheck_method* base = first; count != 0; count /= 2) {
    const sendcheck_method* probe = base + count / 2;
    const auto name = reinterpret_cast<uintptr_t>(probe->name);
    if (key == name) {
      // The earliest duplicate wins (rule 5).
      while (probe > first && reinterpret_cast<uintptr_t>(probe[-1].name) == key) {
        --probe;
      }
      return probe;
    }
    if (key > name) {
      base = probe + 1;
      --count;
    }
  }
  return nullptr;
}

__attribute__((noinline)) const sendcheck_method*
sendcheck_find_method_branchless(uintptr_t key, const sendcheck_method* first, uint32_t count) {
  if (count == 0) {
    return nullptr;
  }
  // If any entry is named `key`, the earliest lies in [first, first + count).
  for (uint32_t half = count / 2; half != 0; count -= half, half = count / 2) {
    const sendcheck_method* middle = first + half;
    first = UNPREDICTABLE(reinterpret_cast<uintptr_t>(middle[-1].name) < key) ? middle : first;
  }
  return reinterpret_cast<uintptr_t>(first->name) == key ? first : nullptr;
}

__attribute__((noinline)) const sendcheck_small_method*
sendcheck_find_small_method(uintptr_t key, const sendcheck_small_method* first, uint32_t count) {
  const auto name_of = [](const sendcheck_small_method* method) {
    return *reinterpret_cast<const uintptr_t*>(reinterpret_cast<const char*>(method) +
                                               method->name);
  };
  // Every entry before `base` is below the key, and none from `base + rest` on is.
  const sendcheck_small_method* base = first;
  for (uint32_t rest = count; rest != 0; rest /= 2) {
    if (const sendcheck_small_method* probe = base + rest / 2; name_of(probe) < key) {
      base = probe + 1;
      --rest;
    }
  }
  return base != first + count && name_of(base) == key ? base : nullptr;
}
