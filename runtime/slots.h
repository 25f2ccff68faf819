// Where a method's IMP is kept: as a rule in the method itself, which caches point into.
//
// A send loads a slot's address and then the slot, and may be held up between the two. If its
// method is overridden or left behind meanwhile and then gets a new IMP, the send must not see that
// IMP, which was never its class's. So once that can have happened, the next change of IMP moves
// the method to a new slot. The old one holds the miss path for good, which mends each cache when
// it is next used.
#pragma once

#include "cache.h"
#include "method_list.h"
#include "selector.h"

#ifdef SENDCHECK_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace sendcheck::runtime {

// Laid out like a method, so that a slot leads back to its method either way.
struct MovedSlot {
  const void* no_name;
  MethodEntry* method;
  IMP imp;
};

inline bool is_vacated(IMP content) {
  return content == sendcheck_flushed_slot;
}

// Null for the forward slot. Needs no lock.
inline MethodEntry* method_of(Slot slot) {
  if (slot == &sendcheck_forward_slot) {
    return nullptr;
  }
  auto* method =
      reinterpret_cast<MethodEntry*>(reinterpret_cast<std::uintptr_t>(slot) - METHOD_IMP);
  return method->name != nullptr ? method : reinterpret_cast<MovedSlot*>(method)->method;
}

// Takes the runtime lock if it has to. The assembly calls it too.
extern "C" __attribute__((visibility("hidden"))) IMP sendcheck_imp_of(const MethodEntry* method);

// The rest require the runtime lock.

Slot moved_slot_of(const MethodEntry& method);

inline Slot slot_of(const MethodEntry& method) {
  const Slot slot = is_vacated(method.imp) ? moved_slot_of(method) : &method.imp;
#ifdef SENDCHECK_THREAD_SANITIZER
  // A reader gets the slot from a bucket in assembly, where the sanitizer cannot see it acquired.
  __tsan_release(const_cast<IMP*>(slot));
#endif
  return slot;
}

// For a slot from a cache, which its method may have left.
inline Slot current_slot(Slot cached) {
  return is_vacated(*cached) ? slot_of(*method_of(cached)) : cached;
}

void change_imp(MethodEntry& method, IMP imp);

// Each comes before the change that it announces.
void note_new_methods(Class cls, std::span<const SEL> names);
void note_new_superclass(Class cls);

void forget_slots(Class cls);
void reset_slots();

} // namespace sendcheck::runtime
