/* Classes and methods. A nil class, method or selector gives nil or NO and changes nothing. */
#ifndef SENDCHECK_OBJC_RUNTIME_H
#define SENDCHECK_OBJC_RUNTIME_H

#include <objc/objc.h>

typedef struct objc_method* Method;

/* The cache of every class that has not stored a lookup yet. */
struct objc_cache;
OBJC_EXPORT struct objc_cache _objc_empty_cache;

OBJC_EXPORT Class objc_getClass(const char* name);

/* Nil if the name is in use, or the superclass is not registered yet. */
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes);
OBJC_EXPORT void objc_registerClassPair(Class cls);
OBJC_EXPORT void objc_disposeClassPair(Class cls);

OBJC_EXPORT const char* class_getName(Class cls);
OBJC_EXPORT Class class_getSuperclass(Class cls);

/* Returns the old superclass. Neither argument may be a metaclass. */
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);

/* These four run the resolver on a miss. Only class_getMethodImplementation initializes. */
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL selector);
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL selector);
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL selector);
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL selector);

/* NO if the class itself, categories included, has the selector already. */
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char* types);

/* Returns the old IMP of the class's own method, or adds a method and returns nil. */
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char* types);

OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT const char* method_getTypeEncoding(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);

/* Sets the function that receives every unanswered send. Null restores the default, which aborts.
 */
OBJC_EXPORT void objc_setForwardHandler(void* handler, void* struct_return_handler);

/* Empties the caches of a class, its metaclass and their descendants; of every class for Nil. */
OBJC_EXPORT void _objc_flush_caches(Class cls);

#endif
