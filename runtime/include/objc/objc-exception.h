/* @throw and @catch. An Objective-C exception is a C++ one, so each passes through the other's
 * frames, cleanups and catch-alls. */
#ifndef SENDCHECK_OBJC_EXCEPTION_H
#define SENDCHECK_OBJC_EXCEPTION_H

#include <objc/objc.h>

/* The object is retained until the last handler has ended. */
OBJC_EXPORT __attribute__((noreturn)) void objc_exception_throw(id exception);
OBJC_EXPORT __attribute__((noreturn)) void objc_exception_rethrow(void);
OBJC_EXPORT id objc_begin_catch(void* unwinding);
OBJC_EXPORT void objc_end_catch(void);
OBJC_EXPORT __attribute__((noreturn)) void objc_terminate(void);

/* Gives the object that is thrown in place of `exception`. */
typedef id (*objc_exception_preprocessor)(id exception);

/* Whether a @catch of this class takes the exception. One of `id` takes all, without asking. */
typedef int (*objc_exception_matcher)(Class caught, id exception);

/* Told of an exception that nothing catches, before the program aborts. */
typedef void (*objc_uncaught_exception_handler)(id exception);

/* Each returns the function that it replaces. */
OBJC_EXPORT objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor);
OBJC_EXPORT objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher);
OBJC_EXPORT objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);

#endif
