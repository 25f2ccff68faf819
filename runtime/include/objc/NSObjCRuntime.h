/* The integer types of NSObject and of collections. */
#ifndef SENDCHECK_OBJC_NSOBJCRUNTIME_H
#define SENDCHECK_OBJC_NSOBJCRUNTIME_H

typedef long NSInteger;
typedef unsigned long NSUInteger;

#endif
