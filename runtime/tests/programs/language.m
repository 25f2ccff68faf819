// Built with -fblocks, and without ARC.
#import "check.h"

#include <Block.h>
#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <pthread.h>

typedef struct {
  long a, b, c, d;
} Big;

@interface Thing : NSObject {
@public
  char letter;
}
@property(retain) id kept;
@property(nonatomic, copy) id copied;
@end

@interface Thing (Added)
- (double)sum:(int)whole with:(double)part;
- (Big)big:(long)seed;
@end

static Thing* make(char letter) {
  Thing* thing = [Thing new];
  thing->letter = letter;
  return thing;
}

@implementation Thing
- (id)copyWithZone:(NSZone*)zone {
  return zone == NULL ? make((char)(letter + 1)) : nil;
}
- (void)dealloc {
  [[self retain] release];
  [[self retain] autorelease];
  CHECK([self retainCount] == 0);
  note(letter);
  self.kept = nil;
  self.copied = nil;
  [super dealloc];
}
@end

@interface Counted : Thing
@end
@implementation Counted
- (id)autorelease {
  note('A');
  return [super autorelease];
}
@end

static void test_accessors(void) {
  Thing *owner = make('o'), *value = make('v');
  owner.kept = value;
  owner.copied = value;
  [value release];
  @autoreleasepool {
    Thing* got = owner.kept;
    [owner release];
    CHECK(got->letter == 'v');
    CHECK_JOURNAL("ow");
  }
  CHECK_JOURNAL("v");
}

__attribute__((noinline)) static id give(id object) {
  return objc_autoreleaseReturnValue(object);
}

static void test_unclaimed_result(void) {
  @autoreleasepool {
    Counted* counted = [Counted new];
    counted->letter = 'c';
    // On x86-64 this looks like a claim, up to the function that is called.
    CHECK(_objc_rootRetainCount(give(counted)) == 1);
    objc_release(objc_retainAutoreleasedReturnValue(counted));
    CHECK(strchr(journal, 'c') == NULL);
  }
  CHECK_JOURNAL("AAc");
}

static void test_blocks(void) {
  Thing* thing = make('t');
  __block int calls = 0;
  int (^inner)(void) = ^{
    return thing->letter + ++calls;
  };
  int (^outer)(void) = Block_copy(^{
    return inner();
  });
  [thing release];
  CHECK(outer() == 't' + 1 && calls == 1 && [(id)inner retain] == inner);
  CHECK([outer copy] == outer && [outer retainCount] == 2);
  [outer release];
  CHECK_JOURNAL("");
  Block_release(outer);
  CHECK_JOURNAL("t");
  void (^global)(int) = ^(__attribute__((unused)) int number) {
  };
  CHECK(Block_copy(global) == global);
  CHECK_TEXT(_Block_signature(global), "v12@?0i8");
}

static BOOL has_writable_code(void) {
  char line[512];
  BOOL has = NO;
  FILE* maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps) != NULL) {
    has |= strstr(line, " rwx") != NULL;
  }
  fclose(maps);
  return has;
}

static void test_block_imps(void) {
  Thing *receiver = make('r'), *captured = make('c');
  IMP sum = imp_implementationWithBlock(^(Thing* self, int whole, double part) {
    return self->letter + captured->letter + whole + part;
  });
  IMP big = imp_implementationWithBlock(^(Thing* self, long seed) {
    return (Big){self->letter, seed, 3, 4};
  });
  [captured release];
  class_addMethod([Thing class], @selector(sum:with:), sum, "d@:id");
  class_addMethod([Thing class], @selector(big:), big, "");
  CHECK([receiver sum:1 with:0.5] == 'r' + 'c' + 1.5);
  CHECK([receiver big:7].a == 'r' && [receiver big:7].b == 7 && [receiver big:7].d == 4);

  enum { many = 5000 };
  static IMP imps[many];
  for (int index = 0; index < many; ++index) {
    imps[index] = imp_implementationWithBlock(^{
      return index;
    });
  }
  for (int index = 0; index < many; ++index) {
    CHECK(((int (*)(id, SEL))imps[index])(nil, NULL) == index && imp_removeBlock(imps[index]));
  }
  CHECK(!has_writable_code() && imp_getBlock(sum) != nil && imp_getBlock((IMP)make) == nil);
  CHECK(imp_removeBlock(sum) && !imp_removeBlock(sum) && imp_getBlock(sum) == nil);
  [receiver release];
  CHECK_JOURNAL("cr");
}

static long total;

static void* add_under_lock(void* object) {
  for (int round = 0; round < 20000; ++round) {
    @synchronized((id)object) {
      @synchronized((id)object) {
        ++total;
      }
    }
  }
  return NULL;
}

static void* try_as_stranger(void* object) {
  CHECK(!objc_sync_try_enter(object) &&
        objc_sync_exit(object) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
  return NULL;
}

static void test_synchronized(void) {
  id object = [NSObject new];
  pthread_t threads[3];
  for (int index = 0; index < 3; ++index) {
    pthread_create(&threads[index], NULL, add_under_lock, object);
  }
  for (int index = 0; index < 3; ++index) {
    pthread_join(threads[index], NULL);
  }
  @synchronized(object) {
    pthread_create(&threads[0], NULL, try_as_stranger, object);
    pthread_join(threads[0], NULL);
  }
  CHECK(total == 60000 && objc_sync_exit(object) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
  CHECK(objc_sync_enter(nil) == OBJC_SYNC_SUCCESS && objc_sync_exit(nil) == OBJC_SYNC_SUCCESS);
}

static void test_objects_in_any_memory(void) {
  struct {
    Class isa;
  } neighbours[2] = {{Nil}, {Nil}};
  id first = objc_constructInstance([NSObject class], &neighbours[0]);
  id second = objc_constructInstance([NSObject class], &neighbours[1]);
  id weak = nil;
  objc_storeWeak(&weak, [first retain]);
  CHECK([first retainCount] == 2 && [second retainCount] == 1);
  objc_destructInstance(first);
  CHECK(weak == nil && [objc_constructInstance([NSObject class], first) retainCount] == 1);
}

int main(void) {
  test_accessors();
  test_unclaimed_result();
  test_blocks();
  test_block_imps();
  test_objects_in_any_memory();
  test_synchronized();
  puts("done");
}
