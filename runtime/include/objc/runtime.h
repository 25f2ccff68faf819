/* Classes, methods, instances and protocols. A nil class, method, ivar, object or selector gives
 * nil, NO or zero and changes nothing.
 *
 * Each `copy` call returns memory for the caller to free(). A list ends with a null, and is itself
 * null if it is empty. `count` may be null. */
#ifndef SENDCHECK_OBJC_RUNTIME_H
#define SENDCHECK_OBJC_RUNTIME_H

#include <objc/objc.h>

#include <stdint.h>

typedef struct objc_method* Method;
typedef struct objc_ivar* Ivar;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_object Protocol;
#endif

struct objc_method_description {
  SEL name;
  char* types;
};

/* The cache of every class that has not stored a lookup yet. */
struct objc_cache;
OBJC_EXPORT struct objc_cache _objc_empty_cache;

/* Finding classes */

OBJC_EXPORT Class objc_getClass(const char* name);
OBJC_EXPORT Class objc_lookUpClass(const char* name);
OBJC_EXPORT Class objc_getMetaClass(const char* name);

/* Aborts if there is no such class. */
OBJC_EXPORT Class objc_getRequiredClass(const char* name);

/* Returns the number of registered classes, and stores up to `capacity` of them. */
OBJC_EXPORT int objc_getClassList(Class* buffer, int capacity);
OBJC_EXPORT Class* objc_copyClassList(unsigned int* count);

/* Making classes */

/* Nil if the name is in use, or the superclass is not registered yet. */
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes);
OBJC_EXPORT void objc_registerClassPair(Class cls);
OBJC_EXPORT void objc_disposeClassPair(Class cls);

/* A registered sibling with copies of the instance methods. It shares the original's metaclass. */
OBJC_EXPORT Class objc_duplicateClass(Class original, const char* name, size_t extra_bytes);

/* Classes */

OBJC_EXPORT const char* class_getName(Class cls);
OBJC_EXPORT BOOL class_isMetaClass(Class cls);
OBJC_EXPORT Class class_getSuperclass(Class cls);

/* Returns the old superclass. Neither argument may be a metaclass. */
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);

/* 0 for a class and 7 for a metaclass, until it is set. */
OBJC_EXPORT int class_getVersion(Class cls);
OBJC_EXPORT void class_setVersion(Class cls, int version);

/* Methods of a class */

/* These run the resolver on a miss. Only class_getMethodImplementation initializes. */
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL selector);
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL selector);
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL selector);
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL selector);
#ifdef __x86_64__
OBJC_EXPORT IMP class_getMethodImplementation_stret(Class cls, SEL selector);
#endif

/* The class's own methods, newest list first. Shadowed ones are included. */
OBJC_EXPORT Method* class_copyMethodList(Class cls, unsigned int* count);

/* NO if the class itself, categories included, has the selector already. */
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char* types);

/* Returns the old IMP of the class's own method, or adds a method and returns nil. */
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char* types);

/* Methods */

OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT struct objc_method_description* method_getDescription(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);

OBJC_EXPORT const char* method_getTypeEncoding(Method method);
OBJC_EXPORT unsigned int method_getNumberOfArguments(Method method);
OBJC_EXPORT char* method_copyReturnType(Method method);
OBJC_EXPORT char* method_copyArgumentType(Method method, unsigned int index);

/* These fill the buffer as strncpy does. */
OBJC_EXPORT void method_getReturnType(Method method, char* buffer, size_t size);
OBJC_EXPORT void method_getArgumentType(Method method, unsigned int index, char* buffer,
                                        size_t size);

/* Instance variables */

OBJC_EXPORT size_t class_getInstanceSize(Class cls);
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char* name);
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char* name);
OBJC_EXPORT Ivar* class_copyIvarList(Class cls, unsigned int* count);

/* Only between objc_allocateClassPair and objc_registerClassPair. */
OBJC_EXPORT BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t log2_alignment,
                               const char* type);

OBJC_EXPORT const char* ivar_getName(Ivar ivar);
OBJC_EXPORT const char* ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

/* Instances */

/* Both run the constructors of C++ ivars. `bytes` must be zero-filled. */
OBJC_EXPORT id class_createInstance(Class cls, size_t extra_bytes);
OBJC_EXPORT id objc_constructInstance(Class cls, void* bytes);

/* Both run the destructors of C++ ivars. object_dispose frees the object and returns nil. */
OBJC_EXPORT void* objc_destructInstance(id object);
OBJC_EXPORT id object_dispose(id object);

/* Copies the bytes. No C++ copy constructor runs. */
OBJC_EXPORT id object_copy(id object, size_t extra_bytes);

OBJC_EXPORT BOOL object_isClass(id object);
OBJC_EXPORT Class object_getClass(id object);

/* Initializes the new class, and returns the old one. */
OBJC_EXPORT Class object_setClass(id object, Class cls);

/* Pointer-sized loads and stores, which neither retain nor release. */
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char* name, void** value);
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char* name, void* value);

/* Protocols */

OBJC_EXPORT Protocol* objc_getProtocol(const char* name);
OBJC_EXPORT const char* protocol_getName(Protocol* protocol);
OBJC_EXPORT BOOL protocol_isEqual(Protocol* protocol, Protocol* other);
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other);

/* Asks the class and its categories, but not its superclasses. */
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol* protocol);

/* NO if the class conforms already. */
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol* protocol);

/* Dispatch */

/* Sets the function that receives every unanswered send. Null restores the default. */
OBJC_EXPORT void objc_setForwardHandler(void* handler, void* struct_return_handler);

/* Empties the caches of a class, its metaclass and their descendants; of every class for Nil. */
OBJC_EXPORT void _objc_flush_caches(Class cls);

/* Turns message logging on or off. Turning it on empties every cache. */
OBJC_EXPORT void instrumentObjcMessageSends(BOOL enabled);

/* Told of each method that is about to be cached while logging is on. Zero vetoes the caching. */
typedef int (*ObjCLogProc)(BOOL is_class_method, const char* start_class,
                           const char* implementing_class, SEL selector);

/* Sets the logger and turns logging on. Null restores the default logger and turns it off. */
OBJC_EXPORT void logObjcMessageSends(ObjCLogProc logger);

#endif
