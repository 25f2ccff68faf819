// The resolver adds a missing method the first time that it is sent.
#import "nslog.h"

#import <objc/runtime.h>

@interface Book : NSObject
@end

@interface Book (Resolved)
- (void)burnBook;
@end

static void refuse(id self, SEL selector) {
  NSLog(@"a %s will not %s", object_getClassName(self), sel_getName(selector));
}

@implementation Book
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (selector != @selector(burnBook)) {
    return [super resolveInstanceMethod:selector];
  }
  NSLog(@"resolving %s", sel_getName(selector));
  return class_addMethod(self, selector, (IMP)refuse, "v@:");
}
@end

int main(void) {
  Book* book = [Book new];
  [book burnBook];
  [book burnBook];
  [book release];
}
