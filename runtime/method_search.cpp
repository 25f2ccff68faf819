// The search of a sorted method list. It is alone in this file so that it stays an out-of-line
// leaf: the machine code that `sendcheck prove` reads is then the code that dispatch runs.

#include <objc/sendcheck.h>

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
