// Objective-C++, built with -fobjc-arc -fblocks.
#import "check.h"

#include <pthread.h>

struct Noisy {
  Noisy() = default;
  Noisy(const Noisy& other) : value(other.value) { note('+'); }
  Noisy& operator=(const Noisy& other) {
    value = other.value;
    return *this;
  }
  ~Noisy() { note('-'); }
  int value = 0;
};

@interface Box : NSObject
@property Noisy content;
@end
@implementation Box
- (void)dealloc {
  note('~');
}
@end

static void test_each_passes_the_other() {
  try {
    @try {
      Noisy local;
      throw 7;
    } @catch (id wrong) {
      note('?');
    } @finally {
      note('f');
    }
  } catch (int number) {
    note(number == 7 ? '7' : '?');
  }
  CHECK_JOURNAL("-f7");
  try {
    try {
      Noisy local;
      @throw [Box class];
    } catch (const Noisy&) {
      note('?');
    } catch (void*) {
      note('?');
    } catch (...) {
      note('a');
      throw;
    }
  } catch (NSObject* object) {
    note(object == (id)[Box class] ? 'o' : '?');
  }
  CHECK_JOURNAL("-ao");
}

static void test_cxx_values() {
  Box* box = [Box new];
  {
    Noisy value;
    value.value = 5;
    box.content = value;
    CHECK(box.content.value == 5);
  }
  memset(journal, 0, sizeof journal);
  box = nil;
  CHECK_JOURNAL("~-");
  {
    __block Noisy shared;
    int (^next)(void) = ^{
      return ++shared.value;
    };
    CHECK(next() == 1 && shared.value == 1);
  }
  CHECK_JOURNAL("+--");
}

static void* leave_early(void* /*unused*/) {
  @try {
    pthread_exit(nullptr);
  } @catch (id wrong) {
    note('?');
  } @finally {
    note('f');
  }
}

int main() {
  test_each_passes_the_other();
  test_cxx_values();
  pthread_t thread;
  pthread_create(&thread, nullptr, leave_early, nullptr);
  pthread_join(thread, nullptr);
  CHECK_JOURNAL("f");
  puts("done");
}
