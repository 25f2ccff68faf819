#import "check.h"

#include <objc/objc-exception.h>
#include <objc/objc-sync.h>

@interface Problem : NSObject
@end
@implementation Problem
- (void)dealloc {
  note('~');
  [super dealloc];
}
@end

@interface Worse : Problem
@end
@implementation Worse
@end

static void throw_new(Class kind) {
  @autoreleasepool {
    @throw [[kind new] autorelease];
  }
}

@interface Fragile : NSObject
@end
@implementation Fragile
+ (void)initialize {
  note('I');
  @throw self;
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  if (selector == @selector(resolved)) {
    note('R');
    @throw self;
  }
  return NO;
}
+ (id)forwardingTargetForSelector:(SEL)selector {
  note(selector != NULL ? 'F' : '?');
  @throw self;
}
@end

static void test_matching(void) {
  @autoreleasepool {
    @try {
      @try {
        throw_new([Worse class]);
      } @catch (Fragile* wrong) {
        note('?');
      } @catch (Problem* problem) {
        note([problem class] == [Worse class] ? 'p' : '?');
        @throw;
      } @finally {
        note('f');
      }
    } @catch (id any) {
      note('i');
    }
    note('.');
  }
  CHECK_JOURNAL("pfi.~");
  @try {
    @throw (id)nil;
  } @catch (NSObject* wrong) {
    note('?');
  } @catch (id nothing) {
    note(nothing == nil ? 'n' : '?');
  }
  CHECK_JOURNAL("n");
}

// Rule 20: a +initialize that throws is not sent again.
static void test_through_dispatch(void) {
  SEL selectors[] = { @selector(self), @selector(self), @selector(resolved), @selector(forwarded) };
  for (int index = 0; index < 4; ++index) {
    @try {
      [(id)objc_getClass("Fragile") performSelector:selectors[index]];
      note('.');
    } @catch (...) {
      note('c');
    }
  }
  CHECK_JOURNAL("Ic.RcFc");
}

static void test_synchronized(void) {
  id lock = [NSObject class];
  @try {
    @synchronized(lock) {
      @throw lock;
    }
  } @catch (id thrown) {
    CHECK(objc_sync_exit(thrown) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
  }
}

static id throw_its_class(id exception) {
  return [exception class];
}

static int is_that_class(Class caught, id exception) {
  return caught == exception;
}

static void test_hooks(void) {
  objc_exception_preprocessor preprocessor = objc_setExceptionPreprocessor(throw_its_class);
  objc_exception_matcher matcher = objc_setExceptionMatcher(is_that_class);
  @try {
    throw_new([Worse class]);
  } @catch (Worse* thrown) {
    note((id)thrown == [Worse class] ? 'w' : '?');
  }
  CHECK_JOURNAL("w");
  objc_setExceptionPreprocessor(preprocessor);
  objc_setExceptionMatcher(matcher);
}

static void report(id exception) {
  fprintf(stderr, "nothing caught a %s\n", object_getClassName(exception));
}

int main(int count, __attribute__((unused)) char** arguments) {
  if (count > 1) {
    objc_setUncaughtExceptionHandler(report);
    throw_new([Worse class]);
  }
  test_matching();
  test_through_dispatch();
  test_synchronized();
  test_hooks();
  puts("done");
}
