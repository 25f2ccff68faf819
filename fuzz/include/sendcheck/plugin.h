/* Lets sendcheck check a runtime or an emulator: `--runtime plugin:PATH`.
 *
 * Within one ABI version nothing here changes, except that sendcheck_plugin may gain fields at its
 * end. Zero in such a field always means "as before", so a plugin works with older and newer
 * releases alike. sendcheck calls a plugin from one thread, and calls it again from inside an IMP.
 * Each scenario runs in a fork of the process that called sendcheck_plugin_entry. That fork is new,
 * or all its private memory has been put back as it was before any scenario.
 */
#ifndef SENDCHECK_PLUGIN_H
#define SENDCHECK_PLUGIN_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SENDCHECK_PLUGIN_ABI_VERSION 1

/* The plugin's own number for an object, a selector or a method. sendcheck only compares handles.
 * 0 is nil. Instances, classes and metaclasses are all objects, so their handles must differ. */
typedef uint64_t sendcheck_handle;

/* A method's implementation, supplied by sendcheck: call it to run the method, and hand its result
 * back. `argument` is the missing selector when the runtime sends a resolver, and otherwise 0.
 * Where an IMP is returned, any other non-null pointer stands for one of the runtime's own. */
typedef uint64_t (*sendcheck_imp)(sendcheck_handle self, sendcheck_handle selector,
                                  sendcheck_handle argument);

/* Sends a message, and returns the IMP's result. `isa` is the receiver's class or metaclass.
 * For a message to nil both are 0, and so is the result. */
typedef uint64_t (*sendcheck_send)(sendcheck_handle receiver, sendcheck_handle isa,
                                   sendcheck_handle selector);

typedef struct sendcheck_plugin_method {
  const char* name;
  sendcheck_handle selector;
  sendcheck_imp imp;
} sendcheck_plugin_method;

/* In source order. Valid only during the call that receives it. */
typedef struct sendcheck_plugin_list {
  const sendcheck_plugin_method* methods;
  size_t count;
} sendcheck_plugin_list;

/* A class that emit_class has laid out, or a category of `cls` with these methods. */
typedef struct sendcheck_plugin_member {
  sendcheck_handle cls;
  const char* class_name;
  sendcheck_plugin_list instance_methods;
  sendcheck_plugin_list class_methods;
  int is_category;
  int has_load;
} sendcheck_plugin_member;

/* In table order. Valid only during the call that receives it. */
typedef struct sendcheck_plugin_image {
  const sendcheck_plugin_member* members;
  size_t count;
} sendcheck_plugin_image;

/* The steps that send a message. */
enum {
  SENDCHECK_ROUTE_SEND = 0,
  SENDCHECK_ROUTE_LOOKUP = 1,
  SENDCHECK_ROUTE_CALL = 2,
  SENDCHECK_ROUTE_SUPER = 3,
  SENDCHECK_ROUTE_RAW_SUPER = 4
};

/* Where a result goes, which decides the entry point. Only x86-64 has other ways than the first. */
enum {
  SENDCHECK_RETURNS_PLAINLY = 0,
  SENDCHECK_RETURNS_ON_X87 = 1,     /* fpret */
  SENDCHECK_RETURNS_TWO_ON_X87 = 2, /* fp2ret */
  SENDCHECK_RETURNS_IN_MEMORY = 3   /* stret: the first argument points to the result. */
};

/* sendcheck calls `function` by the machine's convention, with `first`, `second` and then the
 * signature's arguments. The two start as the receiver and the selector. */
typedef struct sendcheck_plugin_callee {
  void (*function)(void);
  sendcheck_handle first;
  sendcheck_handle second;
  sendcheck_handle room[2]; /* For a struct objc_super that `first` points to. */
} sendcheck_plugin_callee;

typedef struct sendcheck_plugin_method_info {
  sendcheck_handle selector;
  const char* types;
  sendcheck_imp imp;
} sendcheck_plugin_method_info;

typedef struct sendcheck_plugin_class_info {
  const char* name;
  int is_metaclass;
  sendcheck_handle superclass;
} sendcheck_plugin_class_info;

/* A way in which the runtime differs from the rules on purpose. */
typedef struct sendcheck_plugin_quirk {
  const char* name; /* Such as "never-resolves". */
  const char* reason;
} sendcheck_plugin_quirk;

/* How long the runtime remembers a miss, and so skips the resolver. */
enum {
  SENDCHECK_MISSES_EXACT = 0, /* Until the cache is flushed. */
  SENDCHECK_MISSES_LOSSY = 1, /* Cache growth and swizzling may drop it too. */
  SENDCHECK_MISSES_UNSURE = 2 /* Any miss may run the resolver again. */
};

/* A `holder` is a class or a metaclass. A name stays valid until its scenario ends. */
typedef struct sendcheck_plugin {
  uint32_t abi_version; /* SENDCHECK_PLUGIN_ABI_VERSION */
  uint32_t size;        /* sizeof(sendcheck_plugin) */

  /* The profile. All zeros says that the runtime follows every rule. */
  const sendcheck_plugin_quirk* quirks;
  size_t quirk_count;
  uint32_t miss_memory;
  uint32_t selector_limit; /* The most selectors that a scenario may use; 0 for no limit. */

  /* Required. */

  /* A scenario begins. A message that finds no method must run `forward`. */
  void (*start)(sendcheck_imp forward);
  sendcheck_handle (*selector)(const char* name);
  const char* (*selector_name)(sendcheck_handle selector);
  /* objc_allocateClassPair. `superclass` is 0 for a root class. */
  sendcheck_handle (*allocate_class)(const char* name, sendcheck_handle superclass);
  void (*register_class)(sendcheck_handle cls);
  sendcheck_handle (*metaclass)(sendcheck_handle cls);
  /* Makes an instance without sending anything. */
  sendcheck_handle (*instantiate)(sendcheck_handle cls);
  /* class_addMethod: non-zero if it was added. */
  int (*add_method)(sendcheck_handle holder, sendcheck_handle selector, sendcheck_imp imp);
  /* class_replaceMethod: the old IMP, or null if the method was added. */
  sendcheck_imp (*replace_method)(sendcheck_handle holder, sendcheck_handle selector,
                                  sendcheck_imp imp);
  /* class_respondsToSelector */
  int (*responds)(sendcheck_handle holder, sendcheck_handle selector);
  sendcheck_send send;

  /* Optional. Null switches the step off, unless the comment says otherwise. */

  /* The scenario is over: stop and wait for any process that it started. May be null. */
  void (*finish)(void);

  /* Looks the IMP up as a send would, then calls it. If null, `send` is used. */
  sendcheck_send send_lookup;
  /* Calls the result of class_getMethodImplementation(isa, selector). */
  sendcheck_send send_call;
  /* Searches from the superclass of `isa`, as objc_msgSendSuper2 does. */
  sendcheck_send send_super;
  /* The same through objc_msgSendSuper. If null, `send_super` is used. */
  sendcheck_send send_raw_super;

  /* Lays a class out as a compiler would, and runs no IMP; load_class then loads it, and runs its
   * +load. If both are null, the class is allocated, given its methods and registered. */
  sendcheck_handle (*emit_class)(const char* name, sendcheck_handle superclass,
                                 sendcheck_plugin_list instance_methods,
                                 sendcheck_plugin_list class_methods);
  void (*load_class)(sendcheck_handle cls, int has_load);
  void (*load_category)(sendcheck_handle cls, const char* class_name,
                        sendcheck_plugin_list instance_methods, sendcheck_plugin_list class_methods,
                        int has_load);

  /* class_getInstanceMethod or class_getClassMethod: 0 if there is none. The next two need it. */
  sendcheck_handle (*find_method)(sendcheck_handle cls, int is_class_method,
                                  sendcheck_handle selector);
  /* method_setImplementation: the old IMP. */
  sendcheck_imp (*set_method)(sendcheck_handle method, sendcheck_imp imp);
  /* method_exchangeImplementations, which does nothing if either is 0. */
  void (*exchange_methods)(sendcheck_handle left, sendcheck_handle right);

  /* class_setSuperclass: the old superclass. */
  sendcheck_handle (*reparent)(sendcheck_handle cls, sendcheck_handle superclass);
  /* _objc_flush_caches: 0 means every class. */
  void (*flush)(sendcheck_handle cls);
  void (*dispose_class)(sendcheck_handle cls);

  /* object_getClass, of an instance. The next one needs it. */
  sendcheck_handle (*class_of)(sendcheck_handle instance);
  /* object_setClass: initializes `cls`, then gives it to the instance. Returns the old class. */
  sendcheck_handle (*set_class)(sendcheck_handle instance, sendcheck_handle cls);

  /* Loads the images of one launch, in order, and runs their +load. It needs emit_class. */
  void (*load_images)(const sendcheck_plugin_image* images, size_t count);
  /* Later lists are to be small. `near` gives memory within 2 GiB of the scenario's functions, or
   * null if there is no more; a list that cannot be small stays plain. Null ends it. */
  void (*use_small_lists)(void* (*near)(size_t bytes));

  /* Signatures, for a runtime that calls IMPs by the machine's convention. Each needs the other. */

  /* The selector's methods get these types from now on, in place of "Q24@0:8:16". Returns the
   * selector that compiled code would send. */
  sendcheck_handle (*declare)(sendcheck_handle selector, const char* types);
  /* Sets `function` to what compiled code would call: an entry point, or an IMP that it looks up.
   */
  void (*aim)(sendcheck_plugin_callee* callee, int route, sendcheck_handle isa, int returns);
  /* After start: the forward handler for SENDCHECK_RETURNS_IN_MEMORY. If null, there is one only.
   */
  void (*set_memory_forward)(sendcheck_imp forward);

  /* class_getMethodImplementation or its _stret. sendcheck calls the result later. */
  sendcheck_imp (*implementation)(sendcheck_handle holder, sendcheck_handle selector, int returns);
  /* _objc_msgForward or its _stret. */
  sendcheck_imp (*forwarder)(int returns);
  /* After start: a message that would be forwarded goes to what `target` gives, unless that is 0.
   */
  void (*set_forwarding_target)(sendcheck_handle (*target)(sendcheck_handle receiver));
  /* imp_implementationWithBlock, of a global block whose first word, the isa, the plugin must set.
   */
  sendcheck_imp (*block_imp)(void* block);
  /* imp_removeBlock. May be null. */
  void (*remove_block)(sendcheck_imp imp);
  /* Throws anything that C++ can catch with `catch (...)`, as objc_exception_throw does. */
  void (*throw_exception)(void);

  /* class_createInstance and object_dispose. Each needs the other, and they need class_of. */
  sendcheck_handle (*create_object)(sendcheck_handle cls);
  void (*destroy_object)(sendcheck_handle object);
  /* A tagged pointer of that class. `ordinal` is 0 to 3, and new each time. It needs class_of. */
  sendcheck_handle (*create_tagged)(sendcheck_handle cls, unsigned ordinal);
  /* Associated objects, on an object or a class. These three come together, and need objects. */
  void (*associate)(sendcheck_handle object, const void* key, sendcheck_handle value, int retains);
  sendcheck_handle (*associated)(sendcheck_handle object, const void* key);
  void (*dissociate)(sendcheck_handle object);
  /* objc_sync_enter, then objc_sync_exit. */
  void (*synchronize)(sendcheck_handle object);
  /* Adds the runtime's own -retain, -release and +alloc. It comes with the next two. */
  void (*add_counting)(sendcheck_handle cls);
  sendcheck_handle (*retain)(sendcheck_handle object);
  void (*release)(sendcheck_handle object);
  /* objc_alloc. It needs add_counting. */
  sendcheck_handle (*alloc)(sendcheck_handle cls);

  /* A method's name, types and IMP. With find_method, it allows the step `method`. */
  void (*describe_method)(sendcheck_handle method, sendcheck_plugin_method_info* info);
  /* class_copyMethodList: stores at most `room`, and returns how many there are. It needs
   * describe_method. */
  size_t (*list_methods)(sendcheck_handle holder, sendcheck_handle* methods, size_t room);
  /* class_getName, class_isMetaClass and class_getSuperclass. */
  void (*describe_class)(sendcheck_handle holder, sendcheck_plugin_class_info* info);
  /* objc_getClass or objc_getMetaClass: 0 if there is none. */
  sendcheck_handle (*class_named)(const char* name, int wants_metaclass);
  /* objc_getClassList, in the way of list_methods. It needs describe_class. */
  size_t (*list_classes)(sendcheck_handle* classes, size_t room);

  /* The personality routine that compiled code names. With it, `throw` passes a cleanup and
   * `catch` is a @catch (...), both in frames that it governs. */
  void (*personality)(void);
  /* objc_begin_catch and objc_end_catch, if compiled code calls them. */
  void* (*begin_catch)(void* exception);
  void (*end_catch)(void);
} sendcheck_plugin;

/* The one function that a plugin exports. It may be called more than once. `abi_version` is the
 * newest that the caller speaks. The result, and all it points to, must stay valid. */
__attribute__((visibility("default"))) const sendcheck_plugin*
sendcheck_plugin_entry(uint32_t abi_version);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
