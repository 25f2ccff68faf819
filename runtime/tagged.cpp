#include "tagged.h"

#include "asm/offsets.h"

#include <algorithm>

extern "C" {
__attribute__((
    visibility("hidden"))) extern Class sendcheck_tag_classes[TAG_BASIC_SLOTS + TAG_EXTENDED_SLOTS];
}

#ifdef __x86_64__
static_assert(_OBJC_TAG_MASK == 1UL << X86_64_TAG_BIT &&
              _OBJC_TAG_SLOT_MASK == X86_64_TAG_SLOT_MASK &&
              _OBJC_TAG_EXT_SLOT_SHIFT == X86_64_TAG_EXTENDED_SHIFT);
#else
static_assert(_OBJC_TAG_MASK == 1UL << AARCH64_TAG_BIT &&
              _OBJC_TAG_SLOT_MASK == AARCH64_TAG_SLOT_MASK &&
              _OBJC_TAG_EXT_SLOT_SHIFT == AARCH64_TAG_EXTENDED_SHIFT);
#endif

uintptr_t objc_debug_taggedpointer_obfuscator = 0;
uint8_t objc_debug_tag60_permutations[8] = {0, 1, 2, 3, 4, 5, 6, 7};
uintptr_t objc_debug_taggedpointer_mask = _OBJC_TAG_MASK;
unsigned objc_debug_taggedpointer_slot_shift = _OBJC_TAG_SLOT_SHIFT;
uintptr_t objc_debug_taggedpointer_slot_mask = _OBJC_TAG_SLOT_MASK;
unsigned objc_debug_taggedpointer_payload_lshift = _OBJC_TAG_PAYLOAD_LSHIFT;
unsigned objc_debug_taggedpointer_payload_rshift = _OBJC_TAG_PAYLOAD_RSHIFT;
uintptr_t objc_debug_taggedpointer_ext_mask = _OBJC_TAG_EXT_MASK;
unsigned objc_debug_taggedpointer_ext_slot_shift = _OBJC_TAG_EXT_SLOT_SHIFT;
uintptr_t objc_debug_taggedpointer_ext_slot_mask = _OBJC_TAG_EXT_SLOT_MASK;
unsigned objc_debug_taggedpointer_ext_payload_lshift = _OBJC_TAG_EXT_PAYLOAD_LSHIFT;
unsigned objc_debug_taggedpointer_ext_payload_rshift = _OBJC_TAG_EXT_PAYLOAD_RSHIFT;

namespace sendcheck::runtime {
namespace {

Class& slot_of_tagged(const void* pointer) {
  const auto bits = reinterpret_cast<std::uintptr_t>(pointer);
  const std::uintptr_t basic = bits & _OBJC_TAG_SLOT_MASK;
  const std::uintptr_t extended = bits >> _OBJC_TAG_EXT_SLOT_SHIFT & _OBJC_TAG_EXT_SLOT_MASK;
  return sendcheck_tag_classes[basic == _OBJC_TAG_SLOT_MASK ? TAG_BASIC_SLOTS + extended : basic];
}

bool is_valid_tag(objc_tag_index_t tag) {
  return tag != OBJC_TAG_RESERVED_7 && tag <= OBJC_TAG_Last52BitPayload;
}

} // namespace

Class class_of_tagged(id object) {
  return load_acquire(slot_of_tagged(object));
}

void reset_tags() {
  std::ranges::fill(sendcheck_tag_classes, nullptr);
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls) {
  if (!is_valid_tag(tag)) {
    fatal("tag index %u is invalid", unsigned{tag});
  }
  const Lock lock(runtime_lock);
  Class& slot = slot_of_tagged(_objc_makeTaggedPointer(tag, 0));
  if (cls != nullptr && slot != nullptr && cls != slot) {
    fatal("tag index %u used for two different classes (was %p %s, now %p %s)", unsigned{tag},
          static_cast<void*>(slot), class_getName(slot), static_cast<void*>(cls),
          class_getName(cls));
  }
  store_release(slot, cls);
}

Class _objc_getClassForTag(objc_tag_index_t tag) {
  return is_valid_tag(tag) ? load_acquire(slot_of_tagged(_objc_makeTaggedPointer(tag, 0)))
                           : nullptr;
}
