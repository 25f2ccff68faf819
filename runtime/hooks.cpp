#include "hooks.h"

#include "class_table.h"

#include <objc/objc-internal.h>

#include <dlfcn.h>

#include <cstring>
#include <utility>

namespace sendcheck::runtime {
namespace {

BOOL find_no_class(const char* /*name*/, Class* /*found*/) {
  return NO;
}

BOOL name_file_of(Class cls, const char** name) {
  Dl_info file{};
  *name = dladdr(cls, &file) != 0 ? file.dli_fname : nullptr;
  return *name != nullptr;
}

constinit objc_hook_getClass class_hook = find_no_class;
constinit objc_hook_getImageName image_name_hook = name_file_of;

// The old hook is in place before the new one can run, since that calls it.
template <class Hook>
void chain(Hook& current, Hook added, Hook* old) {
  const Lock lock(runtime_lock);
  *old = current;
  store_release(current, added);
}

// The names that this thread is asking the hook for.
struct Question {
  explicit Question(const char* asked) : name(asked), outer(std::exchange(innermost, this)) {}
  ~Question() { innermost = outer; }

  static inline thread_local const Question* innermost = nullptr;
  const char* name;
  const Question* outer;
};

// Guarded by the runtime lock.
struct Listeners {
  std::vector<std::pair<_objc_func_willInitializeClass, void*>> all;
};

} // namespace

Class ask_class_hook(const char* name) {
  // A hook that makes the class may look for it first.
  for (const Question* open = Question::innermost; open != nullptr; open = open->outer) {
    if (std::strcmp(open->name, name) == 0) {
      return nullptr;
    }
  }
  const Question question(name);
  Class found = nullptr;
  return load_acquire(class_hook)(name, &found) ? found : nullptr;
}

void announce_initialization(Class cls, Lock& lock) {
  for (const auto& [listener, context] : std::vector(global<Listeners>().all)) {
    const Unlocked unlocked(lock);
    listener(context, cls);
  }
}

void reset_hooks() {
  class_hook = find_no_class;
  image_name_hook = name_file_of;
  global<Listeners>().all.clear();
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass* old) {
  chain(class_hook, hook, old);
}

void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName* old) {
  chain(image_name_hook, hook, old);
}

const char* class_getImageName(Class cls) {
  const char* name = nullptr;
  return cls && load_acquire(image_name_hook)(cls, &name) ? name : nullptr;
}

void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass listener, void* context) {
  Lock lock(runtime_lock);
  global<Listeners>().all.emplace_back(listener, context);
  std::vector<Class> begun = realized_classes();
  std::erase_if(begun, [](Class cls) {
    return !pair_of(cls).initialized && pair_of(cls).initializer == nullptr;
  });
  lock.unlock();
  for (Class cls : begun) {
    listener(context, cls);
  }
}
