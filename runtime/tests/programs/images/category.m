// An image with one category and no class. NAME is set on the command line.
#import "base.h"

#ifndef NAME
#define NAME Unnamed
#endif
#define QUOTED(word) #word
#define TEXT(word) QUOTED(word)

@implementation Base (NAME)
+ (void)load {
  puts(TEXT(NAME) " +load");
}
- (const char*)owner {
  return TEXT(NAME);
}
@end
