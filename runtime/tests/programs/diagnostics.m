// Prints the default log and the resolver reports; `run` compares them.
#import "check.h"

#include <unistd.h>

@interface Book : NSObject
@end

static void added(void) {}

@implementation Book
+ (void)print {
}
- (void)read {
}
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (selector == @selector(kept)) {
    class_addMethod(self, selector, added, "v@:");
  }
  return selector != @selector(refused);
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  return class_addMethod(object_getClass(self), selector, added, "v@:");
}
@end

@interface English : Book
@end
@implementation English
@end

static int logged;
static BOOL allows_caching;

static int logger(BOOL is_class_method, const char* start, const char* owner, SEL selector) {
  CHECK(!is_class_method && selector == @selector(read));
  CHECK(strcmp(start, "English") == 0 && strcmp(owner, "Book") == 0);
  [English print];
  ++logged;
  return allows_caching;
}

static void test_logger(English* english) {
  logObjcMessageSends(logger);
  [english read];
  [english read];
  CHECK(logged == 2);
  allows_caching = YES;
  [english read];
  [english read];
  CHECK(logged == 3);
  logObjcMessageSends(NULL);
}

static void print_default_log(English* english) {
  instrumentObjcMessageSends(YES);
  [english read];
  [english read];
  [English print];
  instrumentObjcMessageSends(NO);
  [english read];

  char text[256] = "";
  snprintf(text, sizeof text, "/tmp/msgSends-%d", getpid());
  FILE* log = fopen(text, "r");
  CHECK(log != NULL && unlink(text) == 0);
  while (fgets(text, sizeof text, log) != NULL) {
    fputs(text, stderr);
  }
  fclose(log);
}

int main(void) {
  English* english = [English new];
  [english read];
  test_logger(english);
  print_default_log(english);
  CHECK([english respondsToSelector:@selector(kept)]);
  CHECK(![english respondsToSelector:@selector(promised)]);
  CHECK(![english respondsToSelector:@selector(refused)]);
  CHECK([English respondsToSelector:@selector(kept)]);
  [english release];
}
