#import "check.h"

static int initialized;

@interface Shape : NSObject {
@public
  char tag;
  id owner;
}
@end
@implementation Shape
+ (void)initialize {
  ++initialized;
}
+ (int)kind {
  return 3;
}
- (int)sides {
  return 0;
}
@end
@implementation Shape (Square)
- (int)sides {
  return 4;
}
@end

@interface Untouched : Shape
@end
@implementation Untouched
@end

static int nine(void) {
  return 9;
}

static void test_nil_arguments(void) {
  unsigned count = 1;
  char text[2] = "x";
  CHECK(class_copyMethodList(Nil, &count) == NULL && count == 0);
  CHECK(class_copyIvarList(Nil, NULL) == NULL && class_getInstanceVariable(Nil, "a") == NULL);
  CHECK(class_createInstance(Nil, 0) == nil && objc_constructInstance(Nil, text) == nil);
  CHECK(!class_isMetaClass(Nil) && class_getInstanceSize(Nil) == 0 && class_getVersion(Nil) == 0);
  CHECK(object_getClass(nil) == Nil && object_setClass(nil, [NSObject class]) == Nil);
  CHECK(object_dispose(nil) == nil && object_copy(nil, 0) == nil && !object_isClass(nil));
  CHECK(object_getIvar(nil, NULL) == nil && object_getIndexedIvars(nil) == NULL);
  CHECK(ivar_getName(NULL) == NULL && ivar_getOffset(NULL) == 0);
  CHECK(method_getNumberOfArguments(NULL) == 0 && method_copyReturnType(NULL) == NULL);
  CHECK(objc_getMetaClass(NULL) == Nil && objc_lookUpClass("None") == Nil && !sel_isMapped(NULL));
  method_getReturnType(NULL, text, sizeof text);
  CHECK_TEXT(text, "");
  CHECK_TEXT(object_getClassName(nil), "nil");
}

static void test_names(void) {
  CHECK(sel_isEqual(sel_getUid("sides"), @selector(sides)) && sel_isMapped(@selector(sides)));
  CHECK(!sel_isEqual(@selector(kind), @selector(sides)) && !sel_isMapped((SEL)(void*)"sides"));
  Class shape = objc_getRequiredClass("Shape");
  CHECK(objc_getMetaClass("Shape") == object_getClass(shape) && object_isClass(shape));
  CHECK(class_getVersion(shape) == 0 && class_getVersion(object_getClass(shape)) == 7);
  class_setVersion(shape, 2);
  CHECK(class_getVersion(shape) == 2 && initialized == 0);

  unsigned count = 0;
  Class* all = objc_copyClassList(&count);
  Class two[3] = {Nil};
  CHECK(count == 4 && all[3] != Nil && all[4] == Nil && objc_getClassList(NULL, 0) == 4);
  CHECK(objc_getClassList(two, 2) == 4 && two[1] != Nil && two[2] == Nil);
  free(all);
}

static void test_type_strings(void) {
  const char* types[] = {"@", ":", "r^{a=[2(b=ic)]^?}", "@?", "jd"};
  class_addMethod([Shape class], @selector(typed), (IMP)nine,
                  "Vv8@0:+4r^{a=[2(b=ic)]^?}-8@?16jd24");
  Method method = class_getInstanceMethod([Shape class], @selector(typed));
  CHECK(method_getNumberOfArguments(method) == 5 && method_copyArgumentType(method, 5) == NULL);
  for (unsigned index = 0; index < 5; ++index) {
    char* type = method_copyArgumentType(method, index);
    CHECK_TEXT(type, types[index]);
    free(type);
  }
  char cut[4] = "...";
  method_getArgumentType(method, 2, cut, 2);
  CHECK_TEXT(cut, "r^.");
  method_getReturnType(method, cut, sizeof cut);
  CHECK_TEXT(cut, "Vv");
  CHECK(method_getDescription(method)->name == @selector(typed));
}

static void test_instances(void) {
  Class made = objc_allocateClassPair([Shape class], "Made", 0);
  CHECK(class_addIvar(made, "flag", 1, 0, "c") && class_addIvar(made, "peer", 8, 3, "@"));
  CHECK(!class_addIvar(made, "peer", 8, 3, "@"));
  objc_registerClassPair(made);
  CHECK(!class_addIvar(made, "late", 8, 3, "@") && !class_addIvar([Shape class], "a", 1, 0, "c"));
  Ivar peer = class_getInstanceVariable(made, "peer");
  CHECK(ivar_getOffset(peer) == 32 && class_getInstanceSize(made) == 40);
  CHECK_TEXT(ivar_getTypeEncoding(class_getInstanceVariable(made, "isa")), "#");
  unsigned count = 0;
  Ivar* ivars = class_copyIvarList([Shape class], &count);
  CHECK(count == 2 && strcmp(ivar_getName(ivars[1]), "owner") == 0);
  free(ivars);

  Shape* shape = class_createInstance(made, 8);
  CHECK(object_getIndexedIvars(shape) == (char*)shape + 40);
  object_setIvar(shape, peer, made);
  CHECK(object_setInstanceVariable(shape, "owner", shape) != NULL && shape->owner == shape);
  id copy = object_copy(shape, 8);
  void* value = NULL;
  CHECK(object_getInstanceVariable(copy, "peer", &value) == peer && value == made);

  initialized = 0;
  CHECK(object_setClass(copy, objc_getClass("Untouched")) == made && initialized == 1);
  CHECK_TEXT(object_getClassName(copy), "Untouched");
  object_dispose(copy);
  object_dispose(shape);
}

static void test_duplicate(void) {
  initialized = 0;
  Class twin = objc_duplicateClass([Shape class], "Twin", 0);
  CHECK(objc_getClass("Twin") == twin && class_getSuperclass(twin) == [NSObject class]);
  CHECK(object_getClass(twin) == objc_getMetaClass("Shape") && [twin kind] == 3);
  Shape* shape = [[Shape new] autorelease];
  Shape* other = [[twin new] autorelease];
  CHECK([other class] == twin && [other sides] == 4 && initialized == 0);
  CHECK(class_getInstanceSize(twin) == 24 && class_getInstanceVariable(twin, "owner") != NULL);
  class_replaceMethod(twin, @selector(sides), (IMP)nine, "i@:");
  CHECK([other sides] == 9 && [shape sides] == 4);
  class_addMethod([NSObject class], @selector(kind), (IMP)nine, "i@:");
  CHECK([(id)other kind] == 9);
}

int main(void) {
  @autoreleasepool {
    test_nil_arguments();
    test_names();
    test_type_strings();
    test_instances();
    test_duplicate();
  }
}
