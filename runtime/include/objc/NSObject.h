/* The root class. */
#ifndef SENDCHECK_OBJC_NSOBJECT_H
#define SENDCHECK_OBJC_NSOBJECT_H

#include <objc/NSObjCRuntime.h>
#include <objc/objc.h>

typedef struct _NSZone NSZone;

#ifdef __OBJC__

@class Protocol;

@protocol NSObject

- (BOOL)isEqual:(id)object;
@property(readonly) NSUInteger hash;

@property(readonly) Class superclass;
- (Class)class;
- (instancetype)self;
- (BOOL)isProxy;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol*)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (instancetype)retain;
- (oneway void)release;
- (instancetype)autorelease;
- (NSUInteger)retainCount;

@end

/* Clang builds this size into direct subclasses, so it can never gain an ivar. */
__attribute__((objc_root_class, visibility("default")))
@interface NSObject<NSObject> {
  Class isa;
}

+ (void)load;
+ (void)initialize;

+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone*)zone;
+ (instancetype)new;
- (instancetype)init;
- (void)dealloc;

/* These send copyWithZone: and mutableCopyWithZone:, which a subclass has to implement. */
- (id)copy;
- (id)mutableCopy;

/* The runtime asks these before it forms or loads a weak reference. A subclass that keeps its own
 * count overrides them, or the _isDeallocating and _tryRetain that they send. */
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;

+ (Class)class;
+ (Class)superclass;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol*)protocol;

+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;

+ (BOOL)resolveClassMethod:(SEL)selector;
+ (BOOL)resolveInstanceMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
- (void)doesNotRecognizeSelector:(SEL)selector;

@end

#endif

#endif
