#import "../check.h"

// Only base.m sees the ivars, so subclasses are compiled for a smaller class than they get.
__attribute__((visibility("default")))
@interface Base : NSObject
+ (const char*)owner;
- (const char*)owner;
- (BOOL)isIntact;
@end
