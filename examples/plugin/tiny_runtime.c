// A tiny runtime behind <sendcheck/plugin.h>. As in an emulator, its handles are not pointers.
//
//   cc -shared -fPIC -I PREFIX/include tiny_runtime.c -o tiny.so
//   sendcheck fuzz --runtime plugin:tiny.so --time 10
//
// Add -DSTALE_CACHE for a defect to find.
#include <sendcheck/plugin.h>

#include <stdlib.h>
#include <string.h>

// A scenario has at most 500,000 classes, each with a metaclass and an instance.
enum { max_objects = 1500001, max_selectors = 4096, cache_size = 8 };

typedef struct Method {
  sendcheck_handle selector;
  sendcheck_imp imp;
  struct Method* next;
} Method;

// An instance, a class or a metaclass. Its handle is its index.
typedef struct {
  sendcheck_handle isa, superclass;
  sendcheck_handle owner; // The class that a message through this class or metaclass initializes.
  int is_initialized;
  Method* methods;
  Method* cache[cache_size];
} Object;

static Object objects[max_objects];
static const char* selectors[max_selectors];
static sendcheck_handle object_count, selector_count;
static sendcheck_imp forward;

static void start(sendcheck_imp handler) {
  forward = handler;
}

static sendcheck_handle intern(const char* name) {
  for (sendcheck_handle selector = 1; selector <= selector_count; ++selector) {
    if (strcmp(selectors[selector], name) == 0) {
      return selector;
    }
  }
  selectors[++selector_count] = name;
  return selector_count;
}

static const char* selector_name(sendcheck_handle selector) {
  return selectors[selector];
}

static sendcheck_handle instantiate(sendcheck_handle cls) {
  objects[++object_count] = (Object){.isa = cls};
  return object_count;
}

static sendcheck_handle metaclass(sendcheck_handle cls) {
  return objects[cls].isa;
}

static sendcheck_handle allocate_class(const char* name, sendcheck_handle superclass) {
  (void)name;
  const sendcheck_handle meta = instantiate(0);
  const sendcheck_handle cls = instantiate(meta);
  objects[cls].owner = objects[meta].owner = cls;
  objects[cls].superclass = superclass;
  objects[meta].superclass = superclass ? metaclass(superclass) : cls;
  return cls;
}

static void register_class(sendcheck_handle cls) {
  (void)cls;
}

static Method* find_own(sendcheck_handle holder, sendcheck_handle selector) {
  Method* method = objects[holder].methods;
  while (method && method->selector != selector) {
    method = method->next;
  }
  return method;
}

static Method* look_up(sendcheck_handle holder, sendcheck_handle selector) {
  Method** cached = &objects[holder].cache[selector % cache_size];
  if (!*cached || (*cached)->selector != selector) {
    for (*cached = NULL; holder && !*cached; holder = objects[holder].superclass) {
      *cached = find_own(holder, selector);
    }
  }
  return *cached;
}

static int add_method(sendcheck_handle holder, sendcheck_handle selector, sendcheck_imp imp) {
  if (find_own(holder, selector)) {
    return 0;
  }
  Method* method = malloc(sizeof *method);
  *method = (Method){selector, imp, objects[holder].methods};
  objects[holder].methods = method;
#ifdef STALE_CACHE
  // Subclasses keep the method that this one overrides.
  objects[holder].cache[selector % cache_size] = NULL;
#else
  for (sendcheck_handle any = 1; any <= object_count; ++any) {
    objects[any].cache[selector % cache_size] = NULL;
  }
#endif
  return 1;
}

static sendcheck_imp replace_method(sendcheck_handle holder, sendcheck_handle selector,
                                    sendcheck_imp imp) {
  if (add_method(holder, selector, imp)) {
    return NULL;
  }
  Method* method = find_own(holder, selector);
  const sendcheck_imp old = method->imp;
  method->imp = imp;
  return old;
}

static int responds(sendcheck_handle holder, sendcheck_handle selector) {
  return look_up(holder, selector) != NULL;
}

static void initialize(sendcheck_handle cls) {
  if (objects[cls].superclass) {
    initialize(objects[cls].superclass);
  }
  if (!objects[cls].is_initialized) {
    objects[cls].is_initialized = 1;
    const Method* method = look_up(metaclass(cls), intern("initialize"));
    if (method) {
      method->imp(cls, method->selector, 0);
    }
  }
}

static uint64_t send_message(sendcheck_handle receiver, sendcheck_handle isa,
                             sendcheck_handle selector) {
  if (!receiver) {
    return 0;
  }
  initialize(objects[isa].owner);
  const Method* method = look_up(isa, selector);
  return (method ? method->imp : forward)(receiver, selector, 0);
}

static uint64_t send_super(sendcheck_handle receiver, sendcheck_handle isa,
                           sendcheck_handle selector) {
  return send_message(receiver, objects[isa].superclass, selector);
}

static sendcheck_handle set_class(sendcheck_handle instance, sendcheck_handle cls) {
  initialize(cls);
  const sendcheck_handle old = objects[instance].isa;
  objects[instance].isa = cls;
  return old;
}

static const sendcheck_plugin_quirk quirks[] = {
    {"no-threads", "it has no lock"},
    {"never-resolves", "a miss goes straight to forwarding"},
    {"initialize-only-if-present", "a class without +initialize needs none"},
};

const sendcheck_plugin* sendcheck_plugin_entry(uint32_t abi_version) {
  (void)abi_version;
  static const sendcheck_plugin plugin = {
      .abi_version = SENDCHECK_PLUGIN_ABI_VERSION,
      .size = sizeof plugin,
      .quirks = quirks,
      .quirk_count = sizeof quirks / sizeof *quirks,
      .selector_limit = max_selectors - 16, // Leaves room for +initialize and the other hooks.
      .start = start,
      .selector = intern,
      .selector_name = selector_name,
      .allocate_class = allocate_class,
      .register_class = register_class,
      .metaclass = metaclass,
      .instantiate = instantiate,
      .add_method = add_method,
      .replace_method = replace_method,
      .responds = responds,
      .send = send_message,
      .send_super = send_super,
      .class_of = metaclass, // The isa of any object.
      .set_class = set_class,
  };
  return &plugin;
}
