/* Sending messages. Cast the send functions to the method's real type before calling them. */
#ifndef SENDCHECK_OBJC_MESSAGE_H
#define SENDCHECK_OBJC_MESSAGE_H

#include <objc/objc.h>
#include <objc/runtime.h>

struct objc_super {
  OBJC_UNRETAINED id receiver;
  Class super_class;
};

/* In Objective-C, clang knows these as variadic builtins. Calling through that type is wrong for
 * most methods, so they are declared without parameters to force a cast. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

/* (id receiver, SEL selector, ...). A send to nil returns zero. */
OBJC_EXPORT void objc_msgSend(void);

/* (struct objc_super*, SEL selector, ...). The lookup starts at `super_class`. */
OBJC_EXPORT void objc_msgSendSuper(void);

/* (struct objc_super*, SEL selector, ...). The lookup starts at the superclass of `super_class`. */
OBJC_EXPORT void objc_msgSendSuper2(void);

/* (id receiver, Method method, ...). Calls the method with its own selector, even for a nil
 * receiver. Nothing is looked up or initialized. `method` must not be null. */
OBJC_EXPORT void method_invoke(void);

/* On arm64 the functions above serve every return type, and these do not exist. */
#ifdef __x86_64__
/* For a method that returns a struct in memory. A send to nil leaves the result unwritten. */
OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);
OBJC_EXPORT void objc_msgSendSuper2_stret(void);
OBJC_EXPORT void method_invoke_stret(void);

/* For a method that returns long double, and one that returns _Complex long double. */
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSend_fp2ret(void);
#endif

#ifdef __clang__
#pragma clang diagnostic pop
#endif

/* The IMP that a send would run: _objc_msgForward on a miss, and for a nil receiver a function
 * that returns zero. Initializes and resolves as a send does. */
OBJC_EXPORT IMP objc_msgLookup(id receiver, SEL selector);

/* The IMP that objc_msgSendSuper2 would run. */
OBJC_EXPORT IMP objc_msgLookupSuper2(struct objc_super* start, SEL selector);

/* An IMP that jumps to the forward handler with its arguments intact. The default handler sends
 * the message to the object that forwardingTargetForSelector: gives. Without one it sends
 * doesNotRecognizeSelector:, and aborts if that is missing or returns. */
OBJC_EXPORT void _objc_msgForward(void);

#ifdef __x86_64__
/* The same, for a method that returns a struct in memory. */
OBJC_EXPORT void _objc_msgForward_stret(void);

/* The IMPs that the sends with the same suffixes would run. */
OBJC_EXPORT IMP objc_msgLookup_stret(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msgLookup_fpret(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msgLookup_fp2ret(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msgLookupSuper2_stret(struct objc_super* start, SEL selector);
#endif

#endif
