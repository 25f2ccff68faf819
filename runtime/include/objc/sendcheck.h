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

enum { SENDCHECK_CLASS_META = 1, SENDCHECK_CLASS_ROOT = 2 };

struct sendcheck_class_description {
  uint32_t flags;
  uint32_t instance_start;
  uint32_t instance_size;
  const uint8_t* ivar_layout;
  const char* name;
  struct sendcheck_method_list* methods;
  const void* protocols;
  void* ivars;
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
  const void* protocols;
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
};

/* Registers an image's selectors, classes and categories, then calls its +load methods.
 * The records must stay valid and writable; `image` and its tables need only outlast the call. */
OBJC_EXPORT void sendcheck_load_image(const struct sendcheck_image* image);

/* Forgets every class, category and selector registered since the library started, frees what
 * it allocated for them and restores the default forward handler. Later selectors get the
 * addresses that they would get in a new process. No other thread may be using the runtime. */
OBJC_EXPORT void sendcheck_reset(void);

enum {
  SENDCHECK_LOOKUP_INITIALIZE = 1, /* Send +initialize first, if it is due. */
  SENDCHECK_LOOKUP_RESOLVER = 2,   /* Run the resolvers on a miss. */
  SENDCHECK_LOOKUP_NIL = 4,        /* Report a miss as nil, not as _objc_msgForward. */
  SENDCHECK_LOOKUP_NOCACHE = 8     /* Do not store the result. */
};

/* The lookup behind sends and the class_ queries, starting at `cls`, with any of those flags. */
OBJC_EXPORT IMP sendcheck_lookup(Class cls, SEL selector, unsigned flags);

/* The first of `count` methods, sorted by selector address, whose name is `key`; else null.
 * This is the search that dispatch uses, and the code that `sendcheck prove` reads. */
OBJC_EXPORT const struct sendcheck_method*
sendcheck_find_method(uintptr_t key, const struct sendcheck_method* first, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
