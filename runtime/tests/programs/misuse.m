// Does the one wrong thing that the command line names. Each must abort with a message.
#import "check.h"

#include <objc/sendcheck.h>
#include <unistd.h>

@interface Upper : NSObject
@end
@implementation Upper
- (void)dealloc {
  puts("freed");
  fflush(stdout);
  id weak = nil;
  objc_storeWeak(&weak, self);
  [super dealloc];
}
@end

@interface Lower : Upper
@end
@implementation Lower
@end

int main(__attribute__((unused)) int count, char** arguments) {
  alarm(20);
  fputs("begun\n", stderr);
  if (strcmp(arguments[1], "stale-pool") == 0) {
    void *outer = objc_autoreleasePoolPush(), *inner = objc_autoreleasePoolPush();
    objc_autoreleasePoolPop(outer);
    objc_autoreleasePoolPush();
    objc_autoreleasePoolPush();
    [[Upper new] autorelease];
    objc_autoreleasePoolPop(inner);
  } else if (strcmp(arguments[1], "corrupt-superclass") == 0) {
    ((struct sendcheck_class*)[Lower class])->superclass = [Lower class];
    _objc_flush_caches([Upper class]);
  } else if (strcmp(arguments[1], "weak-in-dealloc") == 0) {
    [[Upper new] release];
  } else {
    objc_enumerationMutation([Upper class]);
  }
}
