// The tiny runtime with one lock, so that scenarios may use threads.
//
//   cc -shared -fPIC -pthread -I PREFIX/include tiny_threads.c -o tiny-threads.so
//   sendcheck fuzz --runtime plugin:tiny-threads.so --threads some --time 10
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for the recursive lock.
#include <pthread.h>
#include <sendcheck/plugin.h>

#define sendcheck_plugin_entry single_threaded_entry // NOLINT(readability-identifier-naming)
#include "tiny_runtime.c"                            // NOLINT(bugprone-suspicious-include)
#undef sendcheck_plugin_entry

// +initialize runs with the lock held, and may call the runtime again.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

#define RETURN_LOCKED(type, call)                                                                  \
  pthread_mutex_lock(&lock);                                                                       \
  type result = call;                                                                              \
  pthread_mutex_unlock(&lock);                                                                     \
  return result

static sendcheck_handle locked_intern(const char* name) {
  RETURN_LOCKED(sendcheck_handle, intern(name));
}

static sendcheck_handle locked_instantiate(sendcheck_handle cls) {
  RETURN_LOCKED(sendcheck_handle, instantiate(cls));
}

static sendcheck_handle locked_allocate_class(const char* name, sendcheck_handle superclass) {
  RETURN_LOCKED(sendcheck_handle, allocate_class(name, superclass));
}

static sendcheck_handle locked_class_of(sendcheck_handle object) {
  RETURN_LOCKED(sendcheck_handle, objects[object].isa);
}

static sendcheck_handle locked_set_class(sendcheck_handle instance, sendcheck_handle cls) {
  RETURN_LOCKED(sendcheck_handle, set_class(instance, cls));
}

static int locked_add_method(sendcheck_handle holder, sendcheck_handle selector,
                             sendcheck_imp imp) {
  RETURN_LOCKED(int, add_method(holder, selector, imp));
}

static sendcheck_imp locked_replace_method(sendcheck_handle holder, sendcheck_handle selector,
                                           sendcheck_imp imp) {
  RETURN_LOCKED(sendcheck_imp, replace_method(holder, selector, imp));
}

static int locked_responds(sendcheck_handle holder, sendcheck_handle selector) {
  RETURN_LOCKED(int, responds(holder, selector));
}

// The method itself runs without the lock.
static uint64_t locked_send(sendcheck_handle receiver, sendcheck_handle isa,
                            sendcheck_handle selector) {
  if (!receiver) {
    return 0;
  }
  pthread_mutex_lock(&lock);
  initialize(objects[isa].owner);
  const Method* method = look_up(isa, selector);
  const sendcheck_imp imp = method ? method->imp : forward;
  pthread_mutex_unlock(&lock);
  return imp(receiver, selector, 0);
}

static uint64_t locked_send_super(sendcheck_handle receiver, sendcheck_handle isa,
                                  sendcheck_handle selector) {
  return locked_send(receiver, objects[isa].superclass, selector);
}

const sendcheck_plugin* sendcheck_plugin_entry(uint32_t abi_version) {
  static sendcheck_plugin plugin;
  plugin = *single_threaded_entry(abi_version);
  ++plugin.quirks, --plugin.quirk_count; // The first one is no-threads.
  plugin.selector = locked_intern;
  plugin.instantiate = locked_instantiate;
  plugin.allocate_class = locked_allocate_class;
  plugin.class_of = locked_class_of;
  plugin.set_class = locked_set_class;
  plugin.add_method = locked_add_method;
  plugin.replace_method = locked_replace_method;
  plugin.responds = locked_responds;
  plugin.send = locked_send;
  plugin.send_super = locked_send_super;
  return &plugin;
}
