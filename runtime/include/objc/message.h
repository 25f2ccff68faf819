/* Sending messages. Cast the send functions to the method's real type before calling them. */
#ifndef SENDCHECK_OBJC_MESSAGE_H
#define SENDCHECK_OBJC_MESSAGE_H

#include <objc/objc.h>
#include <objc/runtime.h>

struct objc_super {
  id receiver;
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

#ifdef __clang__
#pragma clang diagnostic pop
#endif

/* The IMP that a send would run: _objc_msgForward on a miss, and for a nil receiver a function
 * that returns zero. Initializes and resolves as a send does. */
OBJC_EXPORT IMP objc_msgLookup(id receiver, SEL selector);

/* An IMP that jumps to the forward handler with its arguments intact. */
OBJC_EXPORT void _objc_msgForward(void);

/* The same, for a method that returns a struct in memory. */
OBJC_EXPORT void _objc_msgForward_stret(void);

#endif
