// Built with -fobjc-arc -fblocks.
#import "check.h"

#include <objc/objc-internal.h>

typedef int (^Counter)(void);

typedef struct {
  unsigned long state;
  __unsafe_unretained id* items;
  unsigned long* mutations;
  unsigned long extra[5];
} Enumeration;

@interface Node : NSObject {
@public
  char letter;
  __unsafe_unretained id loose;
}
@property Node* next;
@property(weak) Node* back;
@property(copy) Counter counter;
@end

@implementation Node
+ (instancetype)named:(char)name {
  Node* node = [self new];
  node->letter = name;
  return node;
}
- (void)dealloc {
  note(letter);
}
@end

@interface Leaf : Node
@property id extra;
@end
@implementation Leaf
@end

@interface Pair : NSObject {
@public
  unsigned long changes;
}
@end
@implementation Pair
- (unsigned long)countByEnumeratingWithState:(Enumeration*)state
                                     objects:(__unsafe_unretained id*)buffer
                                       count:(unsigned long)room {
  buffer[0] = self;
  state->items = buffer;
  state->mutations = &changes;
  return room > 0 && state->state++ < 2;
}
@end

__attribute__((noinline)) static Node* make(char name) {
  __attribute__((objc_precise_lifetime)) Node* node = [Node named:name];
  return node;
}

// There is no pool here, so an object that missed the handshake would live on.
static void test_return_values(void) {
  __weak Node* watcher;
  {
    __attribute__((objc_precise_lifetime)) Node* node = make('a');
    watcher = node;
    CHECK(watcher == node);
  }
  CHECK(watcher == nil);
  make('b');
  CHECK_JOURNAL("ab");
}

static void test_graph(void) {
  @autoreleasepool {
    Leaf* first = [Leaf named:'a'];
    first.next = [Node named:'b'];
    first.next.back = first;
    first.extra = [Node named:'c'];
    CHECK(first.next.back == first);
  }
  CHECK_JOURNAL("acb");
}

static void test_ivars(void) {
  Class leaf = [Leaf class];
  Ivar next = class_getInstanceVariable(leaf, "_next"),
       back = class_getInstanceVariable(leaf, "_back");
  CHECK(_class_getIvarMemoryManagement(leaf, next) == objc_ivar_memoryStrong);
  CHECK(_class_getIvarMemoryManagement(leaf, back) == objc_ivar_memoryWeak);
  CHECK(_class_getIvarMemoryManagement(leaf, class_getInstanceVariable(leaf, "loose")) ==
        objc_ivar_memoryUnretained);
  Leaf* copy;
  @autoreleasepool {
    __attribute__((objc_precise_lifetime)) Node* other = make('o');
    Leaf* original = [Leaf named:'a'];
    object_setIvar(original, next, make('n'));
    object_setIvar(original, back, other);
    copy = object_copy(original, 0);
    copy->letter = 'c';
    CHECK(object_getIvar(copy, back) == other);
  }
  CHECK(strlen(journal) == 2 && strchr(journal, 'a') && strchr(journal, 'o'));
  memset(journal, 0, sizeof journal);
  @autoreleasepool {
    CHECK(copy.back == nil && copy.next->letter == 'n');
    copy = nil;
  }
  CHECK_JOURNAL("cn");
}

static Counter make_counter(Node* kept) {
  __block int count = 0;
  return ^{
    return kept->letter == 'k' ? ++count : -1;
  };
}

static void test_blocks(void) {
  __weak Counter watcher;
  @autoreleasepool {
    Node* holder = make('h');
    holder.counter = make_counter(make('k'));
    watcher = holder.counter;
    CHECK(holder.counter() == 1 && watcher() == 2 && [(id)watcher isKindOfClass:[NSObject class]]);
    objc_setAssociatedObject(watcher, "key", make('v'), OBJC_ASSOCIATION_RETAIN);
  }
  CHECK(watcher == nil);
  CHECK_JOURNAL("hkv");
}

static BOOL fail_with(Node* __autoreleasing* error) {
  *error = make('e');
  return NO;
}

static void test_out_parameter(void) {
  @autoreleasepool {
    Node* error;
    CHECK(!fail_with(&error) && error->letter == 'e');
    error = nil;
    CHECK_JOURNAL("");
  }
  CHECK_JOURNAL("e");
}

static void note_mutation(__attribute__((unused)) id collection) {
  note('!');
}

static void test_enumeration(void) {
  Pair* pair = [Pair new];
  objc_setEnumerationMutationHandler(note_mutation);
  for (Pair* item in pair) {
    note('i');
    ++item->changes;
  }
  CHECK_JOURNAL("i!i");
}

int main(void) {
  test_return_values();
  test_graph();
  test_ivars();
  test_blocks();
  test_out_parameter();
  test_enumeration();
  puts("done");
}
