// An executable that is not position-independent has its own address for each function that it
// names, and its own copy of each variable.
#import "check.h"

#include <Block.h>

typedef struct {
  long a, b, c;
} Big;

@interface Target : NSObject
@end
@implementation Target
- (Big)big {
  return (Big){1, 2, 3};
}
@end

@interface Proxy : NSObject
@end
@implementation Proxy
- (id)forwardingTargetForSelector:(SEL)selector {
  return selector == @selector(big) ? [Target new] : nil;
}
@end

int main(int count, __attribute__((unused)) char** arguments) {
  Proxy* proxy = [Proxy new];
  CHECK(class_getMethodImplementation([Proxy class], @selector(none)) == _objc_msgForward);
  CHECK(objc_msgLookup(proxy, @selector(none)) == _objc_msgForward);
#ifdef __x86_64__
  CHECK(objc_msgLookup_stret(proxy, @selector(none)) == _objc_msgForward_stret);
#endif
  class_addMethod([Proxy class], @selector(big), _objc_msgForward, "");
  CHECK([(Target*)proxy big].a == 1 && [(Target*)proxy big].c == 3);
  @try {
    @throw [^{
      return count;
    } copy];
  } @catch (id block) {
    CHECK(((int (^)(void))block)() == count);
    puts("done");
  }
}
