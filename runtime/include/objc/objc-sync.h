/* @synchronized: a recursive lock for each object. Nil locks nothing. */
#ifndef SENDCHECK_OBJC_SYNC_H
#define SENDCHECK_OBJC_SYNC_H

#include <objc/objc.h>

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

OBJC_EXPORT int objc_sync_enter(id object);
OBJC_EXPORT int objc_sync_exit(id object);

/* NO if another thread has the lock. */
OBJC_EXPORT BOOL objc_sync_try_enter(id object);

#endif
