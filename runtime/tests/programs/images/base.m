#import "base.h"

@implementation Base {
  char filler[21];
}
+ (void)load {
  printf("Base +load sees %s\n", [self owner]);
}
+ (const char*)owner {
  return "base";
}
- (instancetype)init {
  memset(filler, 'x', sizeof filler);
  return self;
}
- (const char*)owner {
  return "base";
}
- (BOOL)isIntact {
  return memcmp(filler, "xxxxxxxxxxxxxxxxxxxxx", sizeof filler) == 0;
}
@end
