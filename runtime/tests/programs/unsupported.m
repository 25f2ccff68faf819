// Uses the one feature that the command line names.
#import "check.h"

@interface Holder : NSObject
#ifdef OBJECT_PROPERTY
@property(copy) id value;
#endif
@end

@implementation Holder
@end

int main(void) {
  id object = [Holder class];
#if defined(TRY)
  @try {
    [object self];
  } @catch (id error) {
    return 1;
  }
#elif defined(BLOCK)
  object = ^{
  };
#elif defined(STRING)
  object = @"text";
#elif defined(SYNCHRONIZED)
  @synchronized(object) {
  }
#endif
  return [object self] == nil;
}
