/* What this runtime offers beyond Apple's API: the records that clang emits, the call that
 * loads them, and the calls that a host needs to run many programs in one process. */
#ifndef SENDCHECK_OBJC_SENDCHECK_H
#define SENDCHECK_OBJC_SENDCHECK_H

#include <objc/objc.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `name` starts as a C string. The runtime replaces it with the selector. */
struct sendcheck_method {
  const void* name;
  const char* types;
  IMP imp;
};

/* Followed directly by `count` methods, which the runtime sorts in place. */
struct sendcheck_method_list {
  uint32_t entry_size;
  uint32_t count;
};

/* With this bit in its `entry_size`, a list has small methods, and may be read-only. */
#define SENDCHECK_LIST_SMALL 0x80000000U

/* Each field is the distance from itself to its target. The target of `name` is a writable pointer
 * that starts as a C string, or is a selector already. A zero `types` or `imp` means null. */
struct sendcheck_small_method {
  int32_t name;
  int32_t types;
  int32_t imp;
};

/* On x86-64 the offset variable has 64 bits, of which the runtime uses the low half. */
struct sendcheck_ivar {
  uint32_t* offset;
  const char* name;
  const char* type;
  uint32_t log2_alignment;
  uint32_t size;
};

/* Followed directly by `count` ivars. */
struct sendcheck_ivar_list {
  uint32_t entry_size;
  uint32_t count;
};

/* Followed directly by `count` pointers to protocols. */
struct sendcheck_protocol_list {
  uintptr_t count;
};

/* The start of a protocol's record. The runtime reads the rest only in a linked image. */
struct sendcheck_protocol {
  Class isa;
  const char* name;
  const struct sendcheck_protocol_list* adopted;
};

enum {
  SENDCHECK_CLASS_META = 1,
  SENDCHECK_CLASS_ROOT = 2,
  SENDCHECK_CLASS_HAS_STRUCTORS = 4,
  SENDCHECK_CLASS_ARC = 0x80,
  SENDCHECK_CLASS_WEAK_WITHOUT_ARC = 0x200
};

struct sendcheck_class_description {
  uint32_t flags;
  uint32_t instance_start;
  uint32_t instance_size;
  const uint8_t* ivar_layout;
  const char* name;
  struct sendcheck_method_list* methods;
  const struct sendcheck_protocol_list* protocols;
  struct sendcheck_ivar_list* ivars;
  const uint8_t* weak_ivar_layout;
  const void* properties;
};

struct sendcheck_class {
  Class isa;
  Class superclass;
  const void* cache;  /* &_objc_empty_cache */
  const void* unused; /* null */
  struct sendcheck_class_description* description;
};

struct sendcheck_category {
  const char* name;
  Class target;
  struct sendcheck_method_list* instance_methods;
  struct sendcheck_method_list* class_methods;
  const struct sendcheck_protocol_list* protocols;
  const void* properties;
};

/* One of an image's pointer tables, as a half-open range. Both ends are null if it is absent. */
struct sendcheck_table {
  void** begin;
  void** end;
};

/* `size` is sizeof(struct sendcheck_image), so that tables can be added at the end. */
struct sendcheck_image {
  size_t size;
  struct sendcheck_table selector_references;
  struct sendcheck_table classes;
  struct sendcheck_table classes_with_load;
  struct sendcheck_table categories;
  struct sendcheck_table categories_with_load;
  struct sendcheck_table class_references;
  struct sendcheck_table protocols;
  struct sendcheck_table protocol_references;
};

/* Registers an image's selectors, classes and categories, then calls its +load methods.
 * The records must stay valid and writable; `image` and its tables need only outlast the call. */
OBJC_EXPORT void sendcheck_load_image(const struct sendcheck_image* image);

/* What sendcheck-objc-image.o calls from its constructor. The first call of a launch or dlopen
 * registers all of its images; each call then runs its own image's +load methods. */
OBJC_EXPORT void sendcheck_start_image(const struct sendcheck_image* image);

/* Forgets every class, category, protocol and selector, NSObject's too, and frees what it
 * allocated for them. Restores the default forward handler, logger and hooks. Selectors get the
 * same addresses after every reset. No other thread may be using the runtime. */
OBJC_EXPORT void sendcheck_reset(void);

enum {
  SENDCHECK_LOOKUP_INITIALIZE = 1, /* Send +initialize first, if it is due. */
  SENDCHECK_LOOKUP_RESOLVER = 2,   /* Run the resolvers on a miss. */
  SENDCHECK_LOOKUP_NIL = 4,        /* Report a miss as nil, not as _objc_msgForward. */
  SENDCHECK_LOOKUP_NOCACHE = 8     /* Do not store the result. */
};

/* The lookup behind sends and the class_ queries, starting at `cls`, with any of those flags. */
OBJC_EXPORT IMP sendcheck_lookup(Class cls, SEL selector, unsigned flags);

/* Gives a class or metaclass a read-only cache without collisions, of its methods and those of its
 * ancestors below `fallback`; nil means all of them. Any other selector takes the slow path, which
 * starts at `fallback`. No result changes. A new method in a covered class, a new superclass or a
 * flush makes the cache an ordinary one again.
 *
 * Returns NO, and changes nothing, if `fallback` is no ancestor, if messages are being logged, or
 * if the selectors collide in 65,536 buckets. The table's memory lasts as long as the class. */
OBJC_EXPORT BOOL sendcheck_make_cache_constant(Class cls, Class fallback);
OBJC_EXPORT BOOL sendcheck_cache_is_constant(Class cls);

/* The first of `count` methods, sorted by selector address, whose name is `key`; else null.
 * Dispatch uses the probe loop for lists of up to 16 methods, and the branchless search for longer
 * ones. This is the code that `sendcheck prove` reads. */
OBJC_EXPORT const struct sendcheck_method*
sendcheck_find_method(uintptr_t key, const struct sendcheck_method* first, uint32_t count);
OBJC_EXPORT const struct sendcheck_method*
sendcheck_find_method_branchless(uintptr_t key, const struct sendcheck_method* first,
                                 uint32_t count);

/* The same for small methods, whose references must hold selectors. */
OBJC_EXPORT const struct sendcheck_small_method*
sendcheck_find_small_method(uintptr_t key, const struct sendcheck_small_method* first,
                            uint32_t count);

/* Calls that clang emits. objc/objc-internal.h has the rest. Those that stand for a message send
 * it. */
OBJC_EXPORT void* objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void* pool);
OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);
OBJC_EXPORT id objc_retain(id object);
OBJC_EXPORT void objc_release(id object);
OBJC_EXPORT id objc_autorelease(id object);
OBJC_EXPORT void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL atomic,
                                 BOOL strong);

#ifdef __cplusplus
}
#endif

#endif
