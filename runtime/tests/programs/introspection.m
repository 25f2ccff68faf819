// Built with -fblocks.
#import "check.h"

#include <dlfcn.h>
#include <objc/objc-internal.h>

@protocol Shelved <NSObject>
@property(readonly) int shelf;
@property(class, readonly) int shelves;
- (void)moveTo:(NSObject*)place;
@optional
+ (void)sort;
@end

@interface Book : NSObject
@property(nonatomic, copy) NSObject* title;
@end
@implementation Book
@end

@interface Book (Shelf) <Shelved>
@property(class, readonly) int shelves;
@property(readonly) int shelf;
@end
@implementation Book (Shelf)
+ (int)shelves {
  return 2;
}
- (int)shelf {
  return 1;
}
- (void)moveTo:(NSObject*)place {
  self.title = place;
}
@end

@interface BookEnd : Book
@end
@implementation BookEnd
@end

static void test_properties(void) {
  objc_property_t title = class_getProperty([BookEnd class], "title");
  CHECK_TEXT(property_getAttributes(title), "T@\"NSObject\",C,N,V_title");
  CHECK(class_getProperty([Book class], "shelf") && !class_getProperty([Book class], "shelves"));
  CHECK(class_getProperty(object_getClass([Book class]), "shelves") != NULL);
  const objc_property_attribute_t given[] = {{"T", "i"}, {"long", "name"}, {"X", NULL}, {"R", ""}};
  CHECK(!class_addProperty([BookEnd class], "title", given, 4));
  CHECK(class_addProperty([BookEnd class], "weight", given, 4));
  unsigned count = 0;
  objc_property_t* own = class_copyPropertyList([BookEnd class], &count);
  CHECK(count == 1 && own[1] == NULL && strcmp(property_getName(own[0]), "weight") == 0);
  CHECK_TEXT(property_getAttributes(own[0]), "Ti,\"long\"name,R");
  objc_property_attribute_t* read = property_copyAttributeList(own[0], &count);
  CHECK(count == 3 && !strcmp(read[1].name, "long") && !strcmp(read[1].value, "name"));
  CHECK(read[2].value[0] == '\0' && read[3].name == NULL);
  char* type = property_copyAttributeValue(own[0], "T");
  CHECK(strcmp(type, "i") == 0 && property_copyAttributeValue(own[0], "X") == NULL);
  class_replaceProperty([BookEnd class], "weight", given, 1);
  CHECK_TEXT(property_getAttributes(own[0]), "Ti");
  free(type);
  free(read);
  free(own);
}

static void test_compiled_protocols(void) {
  Protocol* shelved = @protocol(Shelved);
  CHECK(protocol_getMethodDescription(shelved, @selector(sort), NO, NO).name == @selector(sort));
  CHECK(protocol_getMethodDescription(shelved, @selector(sort), YES, NO).name == NULL);
  CHECK(protocol_getMethodDescription(shelved, @selector(hash), YES, YES).types != NULL);
  CHECK_TEXT(_protocol_getMethodTypeEncoding(shelved, @selector(moveTo:), YES, YES),
             "v24@0:8@\"NSObject\"16");
  CHECK(protocol_getProperty(shelved, "shelves", YES, NO) != NULL);
  CHECK(protocol_getProperty(shelved, "shelves", YES, YES) == NULL);
  unsigned count = 0;
  free(protocol_copyMethodDescriptionList(shelved, YES, YES, &count));
  CHECK(count == 2);
  Protocol** adopted = protocol_copyProtocolList(shelved, &count);
  CHECK(count == 1 && adopted[0] == @protocol(NSObject));
  free(adopted);
  adopted = class_copyProtocolList([Book class], &count);
  CHECK(count == 1 && adopted[0] == shelved);
  free(adopted);
}

static void test_made_protocols(void) {
  CHECK(objc_allocateProtocol("Shelved") == nil);
  Protocol* made = objc_allocateProtocol("Made");
  protocol_addProtocol(made, @protocol(Shelved));
  protocol_addMethodDescription(made, @selector(lend), "v@:", NO, YES);
  protocol_addProperty(made, "due", (objc_property_attribute_t[]){{"T", "q"}}, 1, YES, YES);
  CHECK(objc_getProtocol("Made") == nil);
  objc_registerProtocol(made);
  CHECK(objc_getProtocol("Made") == made && protocol_conformsToProtocol(made, @protocol(NSObject)));
  CHECK_TEXT(protocol_getMethodDescription(made, @selector(lend), NO, YES).types, "v@:");
  CHECK_TEXT(property_getAttributes(protocol_getProperty(made, "due", YES, YES)), "Tq");
  unsigned count = 0;
  free(objc_copyProtocolList(&count));
  CHECK(count == 3);
}

static objc_hook_getClass earlier_class_hook;

static BOOL make_class(const char* name, Class* found) {
  if (strcmp(name, "Lazy") != 0) {
    return earlier_class_hook(name, found);
  }
  CHECK(objc_getClass(name) == Nil);
  static void *record[32], *metaclass[32];
  *found = objc_initializeClassPair([Book class], name, (Class)record, (Class)metaclass);
  CHECK(*found == (Class)record && object_getClass(*found) == (Class)metaclass);
  objc_registerClassPair(*found);
  return YES;
}

static objc_hook_getImageName earlier_image_hook;

static BOOL name_image(Class cls, const char** name) {
  *name = "hooked";
  return cls == [BookEnd class] || earlier_image_hook(cls, name);
}

static void hear_of(void* wanted, Class cls) {
  if (strncmp(class_getName(cls), wanted, 4) == 0) {
    note(*(char*)wanted);
  }
}

static void test_hooks(void) {
  _objc_addWillInitializeClassFunc(hear_of, "Book");
  _objc_addWillInitializeClassFunc(hear_of, "Lazy");
  objc_setHook_getClass(make_class, &earlier_class_hook);
  CHECK(objc_getClass("Absent") == Nil && objc_getClass("Lazy") != Nil);
  CHECK_JOURNAL("BB");
  CHECK([objc_getClass("Lazy") shelves] == 2);
  CHECK_JOURNAL("L");
  objc_setHook_getImageName(name_image, &earlier_image_hook);
  CHECK_TEXT(class_getImageName([BookEnd class]), "hooked");
}

static int count_classes(const void* image, const char* prefix, Protocol* protocol, Class above) {
  __block int count = 0;
  objc_enumerateClasses(image, prefix, protocol, above, ^(Class cls, BOOL* stop) {
    count += cls != Nil && !*stop;
  });
  return count;
}

static void test_images(void) {
  CHECK(count_classes(NULL, NULL, nil, Nil) == 3 && count_classes(NULL, "BookE", nil, Nil) == 1);
  CHECK(count_classes(dlopen(NULL, RTLD_NOW), "Book", @protocol(Shelved), Nil) == 2);
  CHECK(count_classes(NULL, "Book", nil, [Book class]) == 1);
  CHECK(count_classes(OBJC_DYNAMIC_CLASSES, NULL, nil, Nil) == 1);
  CHECK(strstr(class_getImageName([NSObject class]), "libsendcheck-objc") != NULL);
  CHECK(class_getImageName(objc_allocateClassPair(Nil, "Loose", 0)) == NULL);
  unsigned count = 0;
  free(objc_copyImageNames(&count));
  CHECK(count == 2);
  const char** names = objc_copyClassNamesForImage(class_getImageName([NSObject class]), &count);
  CHECK(count == 2 && names[2] == NULL);
  free(names);
}

int main(void) {
  test_properties();
  test_compiled_protocols();
  test_made_protocols();
  test_hooks();
  test_images();
  puts("done");
}
