#import "check.h"

#include <pthread.h>

static int freed;

@protocol Readable <NSObject>
@end
@protocol Lendable <Readable>
@end
@protocol Sellable
@end

typedef struct {
  long words[5];
} Wide;

@interface Book : NSObject <Lendable>
@property int pages;
@property(nonatomic) double price;
@property Wide shelf;
@property(nonatomic, assign) id companion;
@end

@implementation Book
- (void)dealloc {
  ++freed;
  [_companion autorelease];
  [super dealloc];
}
- (id)first:(id)first second:(id)second {
  return first == self ? second : nil;
}
- (id)copyWithZone:(NSZone*)zone {
  return zone == NULL ? [Book new] : nil;
}
- (long double)weight {
  return 1.5L;
}
@end

@interface English : Book
@end
@implementation English
@end
@interface English (Shop) <Sellable>
@end
@implementation English (Shop)
@end

@interface Agent : NSObject
@property(assign) id client;
@end
@implementation Agent
- (id)forwardingTargetForSelector:(SEL)selector {
  return [_client respondsToSelector:selector] ? _client : nil;
}
@end

static void test_identity(English* english) {
  CHECK([english class] == [English class] && [english superclass] == [Book class]);
  CHECK([English superclass] == [Book class] && [NSObject superclass] == Nil);
  CHECK([english isKindOfClass:[Book class]] && ![english isKindOfClass:[Agent class]]);
  CHECK([english isMemberOfClass:[English class]] && ![english isMemberOfClass:[Book class]]);
  CHECK([English isKindOfClass:[NSObject class]] && ![English isKindOfClass:[English class]]);
  CHECK([English isSubclassOfClass:[Book class]] && ![Book isSubclassOfClass:[English class]]);
  CHECK([english isEqual:[english self]] && ![english isEqual:[English class]]);
  CHECK(english.hash == (NSUInteger)english && ![english isProxy]);
}

static void test_messages(English* english) {
  SEL pick = @selector(first:second:);
  CHECK([english respondsToSelector:pick] && ![English respondsToSelector:pick]);
  CHECK([English instancesRespondToSelector:pick] && ![english respondsToSelector:NULL]);
  CHECK([english methodForSelector:pick] == [Book instanceMethodForSelector:pick]);
  CHECK([English methodForSelector:pick] == _objc_msgForward);
  CHECK([english performSelector:@selector(self)] == english);
  CHECK([english performSelector:pick withObject:english withObject:[Book class]] == [Book class]);
  [english performSelector:@selector(setCompanion:) withObject:english];
  CHECK(english.companion == english);
  english.companion = nil;

  english.pages = 7;
  english.price = 2.5;
  english.shelf = (Wide){{1, 2, 3, 4, 5}};
  Agent* agent = [[Agent new] autorelease];
  agent.client = english;
  for (Book* book = english; book != nil; book = book == english ? (Book*)agent : nil) {
    CHECK(book.pages == 7 && book.price == 2.5 && book.shelf.words[4] == 5);
    CHECK([book weight] == 1.5L);
  }
  Book* none = nil;
  CHECK(none.pages == 0 && none.price == 0 && none.shelf.words[4] == 0 && [none weight] == 0);
}

static void test_protocols(English* english) {
  CHECK([english conformsToProtocol:@protocol(Readable)]);
  CHECK([English conformsToProtocol:@protocol(Sellable)]);
  CHECK(![Book conformsToProtocol:@protocol(Sellable)]);
  CHECK([Agent conformsToProtocol:@protocol(NSObject)]);
  CHECK(!class_conformsToProtocol([English class], @protocol(Lendable)));
  CHECK(protocol_conformsToProtocol(@protocol(Lendable), @protocol(NSObject)));
  CHECK(!protocol_conformsToProtocol(@protocol(Readable), @protocol(Lendable)));
  CHECK(objc_getProtocol("NSObject") == @protocol(NSObject) && objc_getProtocol("None") == nil);
  CHECK_TEXT(protocol_getName([(id) @protocol(Sellable) retain]), "Sellable");
  CHECK(class_addProtocol([Agent class], @protocol(Lendable)));
  CHECK(!class_addProtocol([Agent class], @protocol(Readable)));
}

static void* leave_unpooled(void* object) {
  [(id)object autorelease];
  return NULL;
}

static void test_lifetime(void) {
  freed = 0;
  Book* book = [[[Book alloc] init] retain];
  CHECK([book retainCount] == 2);
  [[book copy] release];
  [book release];
  CHECK(freed == 1 && [book retainCount] == 1);
  @autoreleasepool {
    [book autorelease];
    @autoreleasepool {
      Book* inner = [[Book new] autorelease];
      inner.companion = [Book new];
    }
    CHECK(freed == 3);
  }
  CHECK(freed == 4);

  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, leave_unpooled, [Book new]) == 0);
  CHECK(pthread_join(thread, NULL) == 0 && freed == 5);
  [(id)[Book class] release];
  CHECK([(id)[Book class] retain] == [Book class] && freed == 5);
}

int main(int count, char** arguments) {
  if (count > 1) {
    [(strcmp(arguments[1], "class") == 0 ? (id)[English class] : [Agent new]) weight];
  }
  @autoreleasepool {
    English* english = [[English new] autorelease];
    test_identity(english);
    test_messages(english);
    test_protocols(english);
  }
  test_lifetime();
}
