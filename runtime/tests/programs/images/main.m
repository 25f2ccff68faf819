// Prints what it sees of the other images. An argument names a library to open and close.
#import "base.h"

#include <dlfcn.h>

@interface Middle : Base {
@public
  char small;
  long double wide;
}
@end

@interface Leaf : Middle {
@public
  int last;
}
@end

// The subclass comes first in the tables.
@implementation Leaf
+ (void)load {
  puts("Leaf +load");
}
@end

@implementation Middle
+ (void)load {
  puts("Middle +load");
}
@end

@implementation Base (Main)
+ (const char*)owner {
  return "main";
}
@end

__attribute__((weak_import))
@interface Absent : NSObject
@end
@interface Orphan : Absent
@end
@implementation Orphan
+ (void)load {
  puts("Orphan +load");
}
@end
@implementation Absent (Main)
+ (void)load {
  puts("Absent +load");
}
@end
@implementation Orphan (Main)
- (void)unused {
}
@end

__attribute__((constructor)) static void construct(void) {
  printf("constructor sees %s\n", [Leaf owner]);
}

int main(int count, char** arguments) {
  CHECK([Absent class] == Nil && [Orphan class] == Nil && objc_getClass("Orphan") == Nil);

  Leaf* leaf = [Leaf new];
  leaf->small = 1;
  leaf->wide = 2;
  leaf->last = 3;
  CHECK([leaf isIntact] && leaf->small == 1 && leaf->wide == 2);
  CHECK((char*)&leaf->small - (char*)leaf == 40 && (char*)&leaf->wide - (char*)leaf == 48);
  CHECK((char*)&leaf->last - (char*)leaf == 64 && class_getInstanceSize([Leaf class]) == 72);

  printf("cached %s\n", ([leaf owner], [leaf owner]));
  if (count > 1) {
    void* library = dlopen(arguments[1], RTLD_NOW);
    CHECK(library != NULL && dlclose(library) == 0);
    printf("then %s\n", [leaf owner]);
  }
  [leaf release];
}
