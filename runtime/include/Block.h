/* Blocks. Each is an object too, so `copy`, `retain` and `release` work on it. */
#ifndef SENDCHECK_BLOCK_H
#define SENDCHECK_BLOCK_H

#include <objc/objc-api.h>

#include <stdbool.h>

/* Moves a block from the stack to the heap, or retains one that is there. */
OBJC_EXPORT void* _Block_copy(const void* block);
OBJC_EXPORT void _Block_release(const void* block);

#ifdef __OBJC__
#if __has_feature(objc_arc)
#define SENDCHECK_BRIDGE __bridge
#endif
#endif
#ifndef SENDCHECK_BRIDGE
#define SENDCHECK_BRIDGE
#endif

#define Block_copy(...)                                                                            \
  ((SENDCHECK_BRIDGE __typeof__(__VA_ARGS__))_Block_copy(                                          \
      (SENDCHECK_BRIDGE const void*)(__VA_ARGS__)))
#define Block_release(...) _Block_release((SENDCHECK_BRIDGE const void*)(__VA_ARGS__))

/* The block's type encoding, or null. */
OBJC_EXPORT const char* _Block_signature(void* block);
OBJC_EXPORT bool _Block_has_signature(void* block);

/* Whether the block takes the address of its result ahead of itself. */
OBJC_EXPORT bool _Block_use_stret(void* block);

/* What clang's code refers to. */
OBJC_EXPORT void _Block_object_assign(void* field, const void* value, int kind);
OBJC_EXPORT void _Block_object_dispose(const void* value, int kind);
OBJC_EXPORT void* _NSConcreteStackBlock[32];
OBJC_EXPORT void* _NSConcreteGlobalBlock[32];
OBJC_EXPORT void* _NSConcreteMallocBlock[32];

#endif
