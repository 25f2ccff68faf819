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
typedef struct objc_property* objc_property_t;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_object Protocol;
#endif

struct objc_method_description {
  SEL name;
  char* types;
};

typedef struct {
  const char* name;
  const char* value;
} objc_property_attribute_t;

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

/* Asked for a name that no class has. A hook that has no answer calls the one that it replaced,
 * which is in `old` before the new one can run. */
typedef BOOL (*objc_hook_getClass)(const char* name, Class* found);
#define OBJC_GETCLASSHOOK_DEFINED 1
OBJC_EXPORT void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass* old);

/* Images: the executable and libraries that hold Objective-C, named as dladdr names them */

OBJC_EXPORT const char** objc_copyImageNames(unsigned int* count);
OBJC_EXPORT const char** objc_copyClassNamesForImage(const char* image, unsigned int* count);

/* Null for a class that was allocated at run time, unless a hook names one. */
OBJC_EXPORT const char* class_getImageName(Class cls);
typedef BOOL (*objc_hook_getImageName)(Class cls, const char** name);
OBJC_EXPORT void objc_setHook_getImageName(objc_hook_getImageName hook,
                                           objc_hook_getImageName* old);

/* Calls the block for each class of the image that passes every filter that is not null. `image`
 * is a handle from dlopen, the start of a mapped file, null for the caller's own, or
 * OBJC_DYNAMIC_CLASSES for those made at run time. */
#define OBJC_DYNAMIC_CLASSES ((const void*)-1)
#ifdef __BLOCKS__
OBJC_EXPORT __attribute__((not_tail_called)) void
objc_enumerateClasses(const void* image, const char* prefix, Protocol* protocol, Class ancestor,
                      __attribute__((noescape)) void (^block)(Class cls, BOOL* stop));
#else
OBJC_EXPORT void objc_enumerateClasses(const void* image, const char* prefix, Protocol* protocol,
                                       Class ancestor, void* block);
#endif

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

/* An IMP that calls a copy of the block with the receiver and the arguments, but no selector. */
OBJC_EXPORT IMP imp_implementationWithBlock(id block);
OBJC_EXPORT id imp_getBlock(IMP imp);

/* Releases the copy. The IMP must not be called again. NO if it is not that of a block. */
OBJC_EXPORT BOOL imp_removeBlock(IMP imp);

/* Properties. Those of a metaclass are the class properties. */

OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char* name);
OBJC_EXPORT objc_property_t* class_copyPropertyList(Class cls, unsigned int* count);

/* NO if the class has or inherits the property already. */
OBJC_EXPORT BOOL class_addProperty(Class cls, const char* name,
                                   const objc_property_attribute_t* attributes, unsigned int count);
OBJC_EXPORT void class_replaceProperty(Class cls, const char* name,
                                       const objc_property_attribute_t* attributes,
                                       unsigned int count);

OBJC_EXPORT const char* property_getName(objc_property_t property);
OBJC_EXPORT const char* property_getAttributes(objc_property_t property);
OBJC_EXPORT objc_property_attribute_t* property_copyAttributeList(objc_property_t property,
                                                                  unsigned int* count);
OBJC_EXPORT char* property_copyAttributeValue(objc_property_t property, const char* name);

/* Instance variables */

OBJC_EXPORT size_t class_getInstanceSize(Class cls);
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char* name);
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char* name);
OBJC_EXPORT Ivar* class_copyIvarList(Class cls, unsigned int* count);

/* Only between objc_allocateClassPair and objc_registerClassPair. */
OBJC_EXPORT BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t log2_alignment,
                               const char* type);

/* Which of the class's own words are strong, and which weak. Each byte skips as many words as its
 * upper half says, and then marks as many as its lower half. Set them as class_addIvar is used. */
OBJC_EXPORT const uint8_t* class_getIvarLayout(Class cls);
OBJC_EXPORT const uint8_t* class_getWeakIvarLayout(Class cls);
OBJC_EXPORT void class_setIvarLayout(Class cls, const uint8_t* layout);
OBJC_EXPORT void class_setWeakIvarLayout(Class cls, const uint8_t* layout);

OBJC_EXPORT const char* ivar_getName(Ivar ivar);
OBJC_EXPORT const char* ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

/* Instances */

/* Both run the constructors of C++ ivars. `bytes` must be zero-filled. */
OBJC_EXPORT id class_createInstance(Class cls, size_t extra_bytes) OBJC_RETURNS_RETAINED;
OBJC_EXPORT id objc_constructInstance(Class cls, void* bytes);

/* Both destroy C++ and ARC ivars, remove associated objects and clear weak references.
 * object_dispose frees the object and returns nil. */
OBJC_EXPORT void* objc_destructInstance(id object);
OBJC_EXPORT id object_dispose(id object);

/* Copies the bytes, and ARC's ivars as ARC would. No C++ copy constructor runs. */
OBJC_EXPORT id object_copy(id object, size_t extra_bytes) OBJC_RETURNS_RETAINED;

OBJC_EXPORT BOOL object_isClass(id object);
OBJC_EXPORT Class object_getClass(id object);

/* Initializes the new class, and returns the old one. */
OBJC_EXPORT Class object_setClass(id object, Class cls);

/* Pointer-sized loads and stores. An ivar that the compiler manages is treated as it would treat
 * it. Any other is neither retained nor released, except by the calls with a strong default. */
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char* name, void** value);
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char* name, void* value);
OBJC_EXPORT void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_setInstanceVariableWithStrongDefault(id object, const char* name,
                                                             void* value);

/* Weak references. A location holds nil at first, and must be set to nil before it is freed. */

OBJC_EXPORT id objc_loadWeak(id* location);

/* Aborts if the object is being deallocated. */
OBJC_EXPORT id objc_storeWeak(id* location, id object);

/* Associated objects, which are released with their owner */

typedef uintptr_t objc_AssociationPolicy;
enum {
  OBJC_ASSOCIATION_ASSIGN = 0,
  OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
  OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
  OBJC_ASSOCIATION_RETAIN = 01401,
  OBJC_ASSOCIATION_COPY = 01403
};

/* A nil value removes the association. */
OBJC_EXPORT void objc_setAssociatedObject(id object, const void* key, id value,
                                          objc_AssociationPolicy policy);
OBJC_EXPORT id objc_getAssociatedObject(id object, const void* key);
OBJC_EXPORT void objc_removeAssociatedObjects(id object);

/* Fast enumeration. A collection that changes during a loop goes to the handler, or else aborts. */

OBJC_EXPORT void objc_enumerationMutation(id collection);
OBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id collection));

/* Protocols */

OBJC_EXPORT Protocol* objc_getProtocol(const char* name);
OBJC_EXPORT const char* protocol_getName(Protocol* protocol);
OBJC_EXPORT BOOL protocol_isEqual(Protocol* protocol, Protocol* other);
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other);

OBJC_EXPORT Protocol* OBJC_UNRETAINED* objc_copyProtocolList(unsigned int* count);

/* The `get` calls also search the protocols that this one adopts, and the `copy` calls do not.
 * Every property counts as required. */
OBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(Protocol* protocol, SEL selector, BOOL is_required, BOOL is_instance);
OBJC_EXPORT struct objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol,
                                                                               BOOL is_required,
                                                                               BOOL is_instance,
                                                                               unsigned int* count);
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol* protocol, const char* name,
                                                 BOOL is_required, BOOL is_instance);
OBJC_EXPORT objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned int* count);
OBJC_EXPORT objc_property_t* protocol_copyPropertyList2(Protocol* protocol, unsigned int* count,
                                                        BOOL is_required, BOOL is_instance);
OBJC_EXPORT Protocol* OBJC_UNRETAINED* protocol_copyProtocolList(Protocol* protocol,
                                                                 unsigned int* count);

/* Nil if the name is in use. A protocol can be added to until it is registered. */
OBJC_EXPORT Protocol* objc_allocateProtocol(const char* name);
OBJC_EXPORT void objc_registerProtocol(Protocol* protocol);
OBJC_EXPORT void protocol_addProtocol(Protocol* protocol, Protocol* adopted);
OBJC_EXPORT void protocol_addMethodDescription(Protocol* protocol, SEL selector, const char* types,
                                               BOOL is_required, BOOL is_instance);
OBJC_EXPORT void protocol_addProperty(Protocol* protocol, const char* name,
                                      const objc_property_attribute_t* attributes,
                                      unsigned int count, BOOL is_required, BOOL is_instance);

OBJC_EXPORT Protocol* OBJC_UNRETAINED* class_copyProtocolList(Class cls, unsigned int* count);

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

/* The letters of type encodings */

#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_BFLD 'b'
#define _C_BOOL 'B'
#define _C_VOID 'v'
#define _C_UNDEF '?'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_ATOM '%'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_VECTOR '!'
#define _C_COMPLEX 'j'
#define _C_ATOMIC 'A'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'

#endif
