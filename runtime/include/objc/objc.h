/* The basic types of the Objective-C runtime, and selectors. */
#ifndef SENDCHECK_OBJC_OBJC_H
#define SENDCHECK_OBJC_OBJC_H

#include <objc/objc-api.h>

#include <stdbool.h>
#include <stddef.h>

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

#endif
