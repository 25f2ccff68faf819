/* Tagged pointers: objects that hold a tag and a value in their own bits. The layouts are those of
 * macOS, without obfuscation. A basic tag has 60 bits of value, and an extended one 52. */
#ifndef SENDCHECK_OBJC_TAGGED_POINTERS_H
#define SENDCHECK_OBJC_TAGGED_POINTERS_H

#include <objc/objc.h>

#include <stdint.h>

#define OBJC_HAVE_TAGGED_POINTERS 1

typedef uint16_t objc_tag_index_t;
enum {
  OBJC_TAG_NSAtom,
  OBJC_TAG_1,
  OBJC_TAG_NSString,
  OBJC_TAG_NSNumber,
  OBJC_TAG_NSIndexPath,
  OBJC_TAG_NSManagedObjectID,
  OBJC_TAG_NSDate,
  OBJC_TAG_RESERVED_7,
  OBJC_TAG_First60BitPayload = 0,
  OBJC_TAG_Last60BitPayload = 6,
  OBJC_TAG_First52BitPayload = 8,
  OBJC_TAG_Last52BitPayload = 263,
  OBJC_TAG_RESERVED_264
};

/* From bit 0 up. x86-64: a one, the tag, any extended tag, the value. arm64: the tag, the value,
 * any extended tag, a one. The tag 7 says that there is an extended one. */
#ifdef __x86_64__
#define _OBJC_TAG_MASK 1UL
#define _OBJC_TAG_INDEX_SHIFT 1
#define _OBJC_TAG_SLOT_MASK 0xfUL
#define _OBJC_TAG_PAYLOAD_LSHIFT 0
#define _OBJC_TAG_EXT_SLOT_SHIFT 4
#define _OBJC_TAG_EXT_PAYLOAD_LSHIFT 0
#else
#define _OBJC_TAG_MASK (1UL << 63)
#define _OBJC_TAG_INDEX_SHIFT 0
#define _OBJC_TAG_SLOT_MASK 0x7UL
#define _OBJC_TAG_PAYLOAD_LSHIFT 1
#define _OBJC_TAG_EXT_SLOT_SHIFT 55
#define _OBJC_TAG_EXT_PAYLOAD_LSHIFT 9
#endif
#define _OBJC_TAG_INDEX_MASK 0x7UL
#define _OBJC_TAG_SLOT_SHIFT 0
#define _OBJC_TAG_PAYLOAD_RSHIFT 4
#define _OBJC_TAG_EXT_MASK (_OBJC_TAG_MASK | _OBJC_TAG_SLOT_MASK)
#define _OBJC_TAG_EXT_SLOT_MASK 0xffUL
#define _OBJC_TAG_EXT_PAYLOAD_RSHIFT 12

/* A tag needs its class before any message. Aborts if the tag is 7, over 263, or has another. */
OBJC_EXPORT void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls);
OBJC_EXPORT Class _objc_getClassForTag(objc_tag_index_t tag);

/* The layout again, for debuggers. */
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_obfuscator, objc_debug_taggedpointer_mask,
    objc_debug_taggedpointer_slot_mask, objc_debug_taggedpointer_ext_mask,
    objc_debug_taggedpointer_ext_slot_mask;
OBJC_EXPORT unsigned objc_debug_taggedpointer_slot_shift, objc_debug_taggedpointer_payload_lshift,
    objc_debug_taggedpointer_payload_rshift, objc_debug_taggedpointer_ext_slot_shift,
    objc_debug_taggedpointer_ext_payload_lshift, objc_debug_taggedpointer_ext_payload_rshift;
OBJC_EXPORT Class objc_debug_taggedpointer_classes[], objc_debug_taggedpointer_ext_classes[];
OBJC_EXPORT uint8_t objc_debug_tag60_permutations[8];

static inline bool _objc_taggedPointersEnabled(void) {
  return true;
}

static inline bool _objc_isTaggedPointer(const void* pointer) {
  return ((uintptr_t)pointer & _OBJC_TAG_MASK) != 0;
}

static inline bool _objc_isTaggedPointerOrNil(const void* pointer) {
  return pointer == NULL || _objc_isTaggedPointer(pointer);
}

/* Bits of the value that do not fit are lost. */
static inline void* _objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t value) {
  const uintptr_t extension = (uintptr_t)tag - OBJC_TAG_First52BitPayload;
  return (void*)(tag <= OBJC_TAG_Last60BitPayload
                     ? _OBJC_TAG_MASK | (uintptr_t)tag << _OBJC_TAG_INDEX_SHIFT |
                           value << _OBJC_TAG_PAYLOAD_RSHIFT >> _OBJC_TAG_PAYLOAD_LSHIFT
                     : _OBJC_TAG_EXT_MASK | extension << _OBJC_TAG_EXT_SLOT_SHIFT |
                           value << _OBJC_TAG_EXT_PAYLOAD_RSHIFT >> _OBJC_TAG_EXT_PAYLOAD_LSHIFT);
}

static inline objc_tag_index_t _objc_getTaggedPointerTag(const void* pointer) {
  const uintptr_t basic = (uintptr_t)pointer >> _OBJC_TAG_INDEX_SHIFT & _OBJC_TAG_INDEX_MASK;
  const uintptr_t extension =
      (uintptr_t)pointer >> _OBJC_TAG_EXT_SLOT_SHIFT & _OBJC_TAG_EXT_SLOT_MASK;
  return (objc_tag_index_t)(basic == OBJC_TAG_RESERVED_7 ? OBJC_TAG_First52BitPayload + extension
                                                         : basic);
}

static inline uintptr_t _objc_getTaggedPointerValue(const void* pointer) {
  return _objc_getTaggedPointerTag(pointer) <= OBJC_TAG_Last60BitPayload
             ? (uintptr_t)pointer << _OBJC_TAG_PAYLOAD_LSHIFT >> _OBJC_TAG_PAYLOAD_RSHIFT
             : (uintptr_t)pointer << _OBJC_TAG_EXT_PAYLOAD_LSHIFT >> _OBJC_TAG_EXT_PAYLOAD_RSHIFT;
}

static inline intptr_t _objc_getTaggedPointerSignedValue(const void* pointer) {
  const int unused = _objc_getTaggedPointerTag(pointer) <= OBJC_TAG_Last60BitPayload
                         ? _OBJC_TAG_PAYLOAD_RSHIFT
                         : _OBJC_TAG_EXT_PAYLOAD_RSHIFT;
  return (intptr_t)(_objc_getTaggedPointerValue(pointer) << unused) >> unused;
}

#endif
