// A category's method wins over the class's own, in subclasses too. The loser is still there.
#import "nslog.h"

#import <objc/runtime.h>
#include <stdlib.h>

@interface Book : NSObject
- (void)readBook;
@end

@implementation Book
- (void)readBook {
  NSLog(@"reading every page");
}
@end

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
@implementation Book (Hurried)
- (void)readBook {
  NSLog(@"skimming");
}
@end

@interface English : Book
@end

@implementation English
@end

int main(void) {
  English* english = [English new];
  [english readBook];

  unsigned count = 0;
  Method* methods = class_copyMethodList([Book class], &count);
  NSLog(@"Book has %u methods; calling the last", count);
  ((void (*)(id, SEL))method_getImplementation(methods[count - 1]))(english, @selector(readBook));
  free(methods);
  [english release];
}
