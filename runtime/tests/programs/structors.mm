// C++ ivars are constructed superclass first, and destroyed in the reverse order.
#import "check.h"

static char events[8];

template <char Letter> struct Noisy {
  Noisy() { events[strlen(events)] = Letter; }
  ~Noisy() { events[strlen(events)] = Letter - 'A' + 'a'; }
};

@interface Outer : NSObject {
  Noisy<'A'> first;
}
@end
@implementation Outer
@end

@interface Inner : Outer {
  Noisy<'B'> second;
}
@end
@implementation Inner
@end

int main() {
  [[Inner new] release];
  CHECK_TEXT(events, "ABba");
}
