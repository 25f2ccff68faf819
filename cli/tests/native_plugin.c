/* This project's runtime behind the functions at the end of the plugin table. */
#include <Block.h>
#include <objc/message.h>
#include <objc/objc-exception.h>
#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <sendcheck/plugin.h>

#include <stdlib.h>

typedef sendcheck_handle Handle;

/* NOLINTBEGIN(performance-no-int-to-ptr): the handles are the runtime's pointers. */
#define AS(type, handle) ((type)(uintptr_t)(handle))
#define HANDLE(pointer) ((Handle)(uintptr_t)(pointer))

enum { most_declared = 4096 };
static struct {
  Handle selector;
  const char* types;
} declared[most_declared];
static size_t declared_count;
static sendcheck_imp plain_forward;

static const char* types_of(Handle selector) {
  for (size_t index = declared_count; index-- > 0;) {
    if (declared[index].selector == selector) {
      return declared[index].types;
    }
  }
  return "Q24@0:8:16";
}

static void start(sendcheck_imp forward) {
  plain_forward = forward;
}
static void set_memory_forward(sendcheck_imp forward) {
  objc_setForwardHandler(AS(void*, plain_forward), AS(void*, forward));
}
static Handle intern(const char* name) {
  return HANDLE(sel_registerName(name));
}
static const char* selector_name(Handle selector) {
  return sel_getName(AS(SEL, selector));
}
static Handle allocate_class(const char* name, Handle superclass) {
  return HANDLE(objc_allocateClassPair(AS(Class, superclass), name, 0));
}
static void register_class(Handle cls) {
  objc_registerClassPair(AS(Class, cls));
}
static Handle class_of(Handle object) {
  return HANDLE(object_getClass(AS(id, object)));
}
static Handle create(Handle cls) {
  return HANDLE(class_createInstance(AS(Class, cls), 0));
}
static void destroy(Handle object) {
  object_dispose(AS(id, object));
}
static int add_method(Handle holder, Handle selector, sendcheck_imp imp) {
  return class_addMethod(AS(Class, holder), AS(SEL, selector), AS(IMP, imp), types_of(selector));
}
static sendcheck_imp replace_method(Handle holder, Handle selector, sendcheck_imp imp) {
  return AS(sendcheck_imp, class_replaceMethod(AS(Class, holder), AS(SEL, selector), AS(IMP, imp),
                                               types_of(selector)));
}
static int responds(Handle holder, Handle selector) {
  return class_respondsToSelector(AS(Class, holder), AS(SEL, selector));
}
static uint64_t send_message(Handle receiver, Handle isa, Handle selector) {
  (void)isa;
  return AS(sendcheck_imp, objc_msgSend)(receiver, selector, 0);
}

static Handle declare(Handle selector, const char* types) {
  declared[declared_count % most_declared].selector = selector;
  declared[declared_count++ % most_declared].types = types;
  return selector;
}
static void aim(sendcheck_plugin_callee* callee, int route, Handle isa, int returns) {
  static const IMP entries[] = {objc_msgSend, objc_msgSend_fpret, objc_msgSend_fp2ret,
                                objc_msgSend_stret};
  (void)route;
  (void)isa;
  callee->function = entries[returns];
  if (returns == SENDCHECK_RETURNS_ON_X87 && getenv("NO_FPRET") != NULL) {
    callee->function = objc_msgSend;
  }
}
static sendcheck_imp implementation(Handle holder, Handle selector, int returns) {
  return AS(sendcheck_imp,
            (returns == SENDCHECK_RETURNS_IN_MEMORY
                 ? class_getMethodImplementation_stret
                 : class_getMethodImplementation)(AS(Class, holder), AS(SEL, selector)));
}
static sendcheck_imp forwarder(int returns) {
  return AS(sendcheck_imp,
            returns == SENDCHECK_RETURNS_IN_MEMORY ? _objc_msgForward_stret : _objc_msgForward);
}
static sendcheck_imp block_imp(void* block) {
  *(Class*)block = (Class)_NSConcreteGlobalBlock;
  return AS(sendcheck_imp, imp_implementationWithBlock((id)block));
}
static void throw_exception(void) {
  objc_exception_throw(NULL);
}

static Handle create_tagged(Handle cls, unsigned ordinal) {
  _objc_registerTaggedPointerClass((objc_tag_index_t)ordinal, AS(Class, cls));
  return HANDLE(_objc_makeTaggedPointer((objc_tag_index_t)ordinal, 1));
}
static void associate(Handle object, const void* key, Handle value, int retains) {
  objc_setAssociatedObject(AS(id, object), key, AS(id, value), retains != 0);
}
static Handle associated(Handle object, const void* key) {
  return HANDLE(objc_getAssociatedObject(AS(id, object), key));
}
static void dissociate(Handle object) {
  objc_removeAssociatedObjects(AS(id, object));
}
static void synchronize(Handle object) {
  objc_sync_enter(AS(id, object));
  objc_sync_exit(AS(id, object));
}
static void add_counting(Handle cls) {
  add_method(cls, intern("retain"), AS(sendcheck_imp, _objc_rootRetain));
  add_method(cls, intern("release"), AS(sendcheck_imp, _objc_rootRelease));
  add_method(class_of(cls), intern("alloc"), AS(sendcheck_imp, _objc_rootAllocWithZone));
}
static Handle retain(Handle object) {
  return HANDLE(objc_retain(AS(id, object)));
}
static void release(Handle object) {
  objc_release(AS(id, object));
}
static Handle alloc(Handle cls) {
  return HANDLE(objc_alloc(AS(Class, cls)));
}

static Handle find_method(Handle cls, int is_class_method, Handle selector) {
  return HANDLE((is_class_method ? class_getClassMethod
                                 : class_getInstanceMethod)(AS(Class, cls), AS(SEL, selector)));
}
static void describe_method(Handle method, sendcheck_plugin_method_info* info) {
  info->selector = HANDLE(method_getName(AS(Method, method)));
  info->types = method_getTypeEncoding(AS(Method, method));
  info->imp = AS(sendcheck_imp, method_getImplementation(AS(Method, method)));
}
static size_t list_methods(Handle holder, Handle* methods, size_t room) {
  unsigned count = 0;
  Method* all = class_copyMethodList(AS(Class, holder), &count);
  for (size_t index = 0; index < count && index < room; ++index) {
    methods[index] = HANDLE(all[index]);
  }
  free((void*)all);
  return count;
}
static void describe_class(Handle holder, sendcheck_plugin_class_info* info) {
  info->name = class_getName(AS(Class, holder));
  info->is_metaclass = class_isMetaClass(AS(Class, holder)) != NO;
  info->superclass = HANDLE(class_getSuperclass(AS(Class, holder)));
}
static Handle class_named(const char* name, int wants_metaclass) {
  return HANDLE((wants_metaclass ? objc_getMetaClass : objc_getClass)(name));
}
static size_t list_classes(Handle* classes, size_t room) {
  return (size_t)objc_getClassList((Class*)classes, (int)room);
}
/* NOLINTEND(performance-no-int-to-ptr) */

const sendcheck_plugin* sendcheck_plugin_entry(uint32_t abi_version) {
  (void)abi_version;
  static const sendcheck_plugin plugin = {
      .abi_version = SENDCHECK_PLUGIN_ABI_VERSION,
      .size = sizeof plugin,
      .start = start,
      .selector = intern,
      .selector_name = selector_name,
      .allocate_class = allocate_class,
      .register_class = register_class,
      .metaclass = class_of,
      .instantiate = create,
      .add_method = add_method,
      .replace_method = replace_method,
      .responds = responds,
      .send = send_message,
      .find_method = find_method,
      .class_of = class_of,
      .declare = declare,
      .aim = aim,
      .set_memory_forward = set_memory_forward,
      .implementation = implementation,
      .forwarder = forwarder,
      .block_imp = block_imp,
      .throw_exception = throw_exception,
      .create_object = create,
      .destroy_object = destroy,
      .create_tagged = create_tagged,
      .associate = associate,
      .associated = associated,
      .dissociate = dissociate,
      .synchronize = synchronize,
      .add_counting = add_counting,
      .retain = retain,
      .release = release,
      .alloc = alloc,
      .describe_method = describe_method,
      .list_methods = list_methods,
      .describe_class = describe_class,
      .class_named = class_named,
      .list_classes = list_classes,
  };
  return &plugin;
}
