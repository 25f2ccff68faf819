/* The calls that Apple keeps for its compilers and frameworks. */
#ifndef SENDCHECK_OBJC_INTERNAL_H
#define SENDCHECK_OBJC_INTERNAL_H

#include <objc/runtime.h>
#include <objc/sendcheck.h>
#include <objc/tagged-pointers.h>

/* Classes and methods */

/* objc_allocateClassPair, in two records that the caller keeps, of up to this size each. */
#define OBJC_MAX_CLASS_SIZE (32 * sizeof(void*))
OBJC_EXPORT Class objc_initializeClassPair(Class superclass, const char* name, Class cls,
                                           Class metaclass);

/* Loads one class record as the compiler writes it. Nil if its superclass cannot be one. */
struct objc_image_info;
OBJC_EXPORT Class objc_readClassPair(Class cls, const struct objc_image_info* unused);

OBJC_EXPORT Class* objc_copyRealizedClassList(unsigned int* count);
OBJC_EXPORT Class* objc_copyClassesForImage(const char* image, unsigned int* count);

/* Null if there is no such selector yet. */
OBJC_EXPORT SEL sel_lookUpByName(const char* name);

/* Both flush once. The first returns the names that the class had already, as a `copy` call does.
 */
OBJC_EXPORT SEL* class_addMethodsBulk(Class cls, const SEL* names, const IMP* imps,
                                      const char** types, uint32_t count, uint32_t* failed_count);
OBJC_EXPORT void class_replaceMethodsBulk(Class cls, const SEL* names, const IMP* imps,
                                          const char** types, uint32_t count);

/* What the class's cache answers now. A remembered miss has _objc_msgForward. */
typedef struct objc_imp_cache_entry {
  SEL sel;
  IMP imp;
} objc_imp_cache_entry;
OBJC_EXPORT objc_imp_cache_entry* class_copyImpCache(Class cls, int* count);

OBJC_EXPORT IMP object_getMethodImplementation(id object, SEL selector);
#ifdef __x86_64__
OBJC_EXPORT IMP object_getMethodImplementation_stret(id object, SEL selector);
#endif

/* Told of each class just before its +initialize, and at once of those that have had theirs. */
typedef void (*_objc_func_willInitializeClass)(void* context, Class cls);
#define OBJC_WILLINITIALIZECLASSFUNC_DEFINED 1
OBJC_EXPORT void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass listener,
                                                  void* context);

typedef enum {
  objc_ivar_memoryUnknown,
  objc_ivar_memoryStrong,
  objc_ivar_memoryWeak,
  objc_ivar_memoryUnretained
} objc_ivar_memory_management_t;
OBJC_EXPORT objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar);

/* With the class names of objects, and the signatures of blocks. Null in a protocol made at run
 * time. */
OBJC_EXPORT const char* _protocol_getMethodTypeEncoding(Protocol* protocol, SEL selector,
                                                        BOOL is_required, BOOL is_instance);

/* What NSObject's methods do, for other root classes. Any object can be counted, wherever it lies.
 */

OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, void* unused);
OBJC_EXPORT id _objc_rootInit(id object);
OBJC_EXPORT void _objc_rootDealloc(id object);
OBJC_EXPORT id _objc_rootRetain(id object);
OBJC_EXPORT void _objc_rootRelease(id object);
OBJC_EXPORT id _objc_rootAutorelease(id object);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);
OBJC_EXPORT uintptr_t _objc_rootHash(id object);

/* There are no zones and no garbage collector, so the first gives null and the second aborts. */
OBJC_EXPORT void* _objc_rootZone(id object);
OBJC_EXPORT void _objc_rootFinalize(id object);

/* A release that leaves it to the caller to send dealloc. */
OBJC_EXPORT bool _objc_rootReleaseWasZero(id object);

/* False, and no retain, once the last release has happened. */
OBJC_EXPORT bool _objc_rootTryRetain(id object);
OBJC_EXPORT bool _objc_rootIsDeallocating(id object);

/* Gives the result of an `alloc` that finds no memory. The default aborts. */
OBJC_EXPORT void _objc_setBadAllocHandler(id (*handler)(Class cls));

/* Calls that clang emits, besides those of objc/sendcheck.h */

OBJC_EXPORT id objc_opt_new(Class cls);
OBJC_EXPORT id objc_opt_self(id object);
OBJC_EXPORT Class objc_opt_class(id object);
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id object, Class cls);
OBJC_EXPORT BOOL objc_opt_respondsToSelector(id object, SEL selector);

OBJC_EXPORT id objc_retainBlock(id block);
OBJC_EXPORT id objc_retainAutorelease(id object);
OBJC_EXPORT void objc_storeStrong(id* location, id object);

/* A callee's autorelease and its caller's retain cancel out, if one directly follows the other. */
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_claimAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);

/* Those that end in OrNil store nil in place of an object that is being deallocated. */
OBJC_EXPORT id objc_initWeak(id* location, id object);
OBJC_EXPORT id objc_initWeakOrNil(id* location, id object);
OBJC_EXPORT id objc_storeWeakOrNil(id* location, id object);
OBJC_EXPORT id objc_loadWeakRetained(id* location);
OBJC_EXPORT void objc_copyWeak(id* to, id* from);
OBJC_EXPORT void objc_moveWeak(id* to, id* from);
OBJC_EXPORT void objc_destroyWeak(id* location);

/* `copies` is 1 for copyWithZone:, 2 for mutableCopyWithZone:, and 0 for a retain. */
OBJC_EXPORT id objc_getProperty(id object, SEL selector, ptrdiff_t offset, BOOL atomic);
OBJC_EXPORT void objc_setProperty(id object, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                  signed char copies);
OBJC_EXPORT void objc_setProperty_atomic(id object, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id object, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id object, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id object, SEL selector, id value,
                                                 ptrdiff_t offset);
OBJC_EXPORT void objc_copyCppObjectAtomic(void* to, const void* from,
                                          void (*copy)(void* to, const void* from));

#endif
