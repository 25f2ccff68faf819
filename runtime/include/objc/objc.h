/* The basic types of the Objective-C runtime, and selectors. */
#ifndef SENDCHECK_OBJC_OBJC_H
#define SENDCHECK_OBJC_OBJC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#define OBJC_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OBJC_EXPORT extern __attribute__((visibility("default")))
#endif

typedef struct objc_class* Class;

struct objc_object {
  Class isa;
};

typedef struct objc_object* id;
typedef struct objc_selector* SEL;

/* Cast to the method's real type, whose first two parameters are id and SEL, before calling. */
typedef void (*IMP)(void);

typedef signed char BOOL;

#define YES ((BOOL)1)
#define NO ((BOOL)0)

#ifdef __cplusplus
#define nil nullptr
#define Nil nullptr
#else
#define nil NULL
#define Nil NULL
#endif

/* The one selector with this name, which is copied. */
OBJC_EXPORT SEL sel_registerName(const char* name);
OBJC_EXPORT SEL sel_getUid(const char* name);
OBJC_EXPORT const char* sel_getName(SEL selector);
OBJC_EXPORT BOOL sel_isEqual(SEL selector, SEL other);

/* Whether the pointer is a selector. It is not read. */
OBJC_EXPORT BOOL sel_isMapped(SEL selector);

OBJC_EXPORT const char* object_getClassName(id object);

/* The extra bytes that the instance was created with. */
OBJC_EXPORT void* object_getIndexedIvars(id object);

/* The optimizer can remove every ARC call that the runtime lacks, so ask for one it cannot. */
#ifdef __has_feature
#if __has_feature(objc_arc)
OBJC_EXPORT const char sendcheck_objc_does_not_support_arc;
__attribute__((used, retain)) static const void* const sendcheck_refuse_arc =
    &sendcheck_objc_does_not_support_arc;
#endif
#endif

#endif
