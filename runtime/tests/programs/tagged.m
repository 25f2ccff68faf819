#import "check.h"

#include <objc/objc-internal.h>

typedef struct {
  long value, padding[3];
} Big;

@interface Number : NSObject
@end
@implementation Number
- (long)value {
  return _objc_getTaggedPointerSignedValue(self);
}
- (Big)big {
  return (Big){[self value], { 0 }};
}
- (long double)wide {
  return (long double)[self value];
}
@end

@interface Twice : Number
@end
@implementation Twice
- (long)value {
  return 2 * [super value];
}
@end

static void test_tag(objc_tag_index_t tag, Class cls, long wanted) {
  _objc_registerTaggedPointerClass(tag, cls);
  Number* number = _objc_makeTaggedPointer(tag, (uintptr_t)-21);
  CHECK(_objc_isTaggedPointer(number) && _objc_getTaggedPointerTag(number) == tag);
  CHECK(_objc_getClassForTag(tag) == cls && object_getClass(number) == cls);
  CHECK([number value] == wanted && [number big].value == wanted && [number wide] == wanted);
  CHECK(objc_msgLookup(number, @selector(value)) ==
        object_getMethodImplementation(number, @selector(value)));

  id weak = nil;
  objc_storeWeak(&weak, [[number retain] autorelease]);
  [number release];
  [number release];
  CHECK(objc_loadWeak(&weak) == number && object_copy(number, 0) == number);
}

int main(int count, char** arguments) {
  Class plain = [Number class];
  Class doubling = [Twice class];
  for (int index = 0; index <= OBJC_TAG_Last52BitPayload; ++index) {
    objc_tag_index_t tag = (objc_tag_index_t)index;
    if (tag != OBJC_TAG_RESERVED_7) {
      CHECK(object_getClass(_objc_makeTaggedPointer(tag, 1)) == Nil);
      test_tag(tag, tag % 3 ? plain : doubling, tag % 3 ? -21 : -42);
    }
  }
  if (count > 1) {
    _objc_registerTaggedPointerClass((objc_tag_index_t)atoi(arguments[1]), [NSObject class]);
  }
  puts("done");
}
