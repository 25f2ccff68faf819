/* The class of what @protocol gives. objc/runtime.h has the calls that read one. */
#ifndef SENDCHECK_OBJC_PROTOCOL_H
#define SENDCHECK_OBJC_PROTOCOL_H

#include <objc/NSObject.h>

#ifdef __OBJC__
__attribute__((visibility("default")))
@interface Protocol : NSObject
@end
#endif

#endif
