/* The macros that the other headers are written with. */
#ifndef SENDCHECK_OBJC_API_H
#define SENDCHECK_OBJC_API_H

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_EXPORT OBJC_EXTERN __attribute__((visibility("default")))

#ifdef __OBJC__
#define OBJC_UNRETAINED __unsafe_unretained
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#else
#define OBJC_UNRETAINED
#define OBJC_RETURNS_RETAINED
#endif

#endif
