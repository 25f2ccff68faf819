// The searches of a sorted method list. They are alone in this file so that they stay out-of-line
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
