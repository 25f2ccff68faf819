// Registers images' tables with the runtime, and starts their +load calls.

#include "category.h"
#include "class.h"
#include "class_table.h"
#include "linked_images.h"
#include "load_queue.h"
#include "protocols.h"
#include "realize.h"
#include "selector.h"

#include <objc/objc-internal.h>

#include <span>
#include <unordered_set>

using namespace sendcheck::runtime;

namespace {

// Guarded by the load lock.
struct LinkedImages {
  std::unordered_set<const sendcheck_image*> registered;
  std::unordered_set<const sendcheck_image*> started;
};

std::span<void*> entries(const sendcheck_table& table) {
  return {table.begin, table.end};
}

// A weakly linked class that is absent is null, and takes its subclasses with it.
bool is_missing(Class cls) {
  // `trailing` moves at half speed, so the two meet in a cycle. Realizing it will report that.
  Class trailing = cls;
  for (bool odd = false; cls != nullptr; odd = !odd) {
    if (is_known(cls) || (description_of(cls).flags & SENDCHECK_CLASS_ROOT) != 0) {
      return false;
    }
    cls = cls->superclass;
    trailing = odd ? trailing->superclass : trailing;
    if (cls == trailing) {
      return false;
    }
  }
  return true;
}

void add_compiled_class(Class cls) {
  if (is_known(cls)) {
    // Two images define the symbol, and the dynamic linker has bound both tables to one record.
    warn("class %s is defined twice; the name refers to the first", description_of(cls).name);
    return;
  }
  register_method_names(description_of(cls).methods);
  register_method_names(description_of(cls->isa).methods);
  add_unrealized_pair(cls);
  if ((description_of(cls).flags & unlisted_flag) == 0) {
    publish_name(cls);
  }
}

template <class Action>
void for_each_class(const sendcheck_table& table, Action action) {
  for (void* entry : entries(table)) {
    if (!is_missing(static_cast<Class>(entry))) {
      action(static_cast<Class>(entry));
    }
  }
}

template <class Action>
void for_each_category(const sendcheck_table& table, Action action) {
  for (void* entry : entries(table)) {
    if (const auto& category = *static_cast<sendcheck_category*>(entry);
        !is_missing(category.target)) {
      action(category);
    }
  }
}

// Names become selectors here, not on realization, so that their order is fixed by the images.
void register_names(const sendcheck_image& image, Records records) {
  for (void*& reference : entries(image.selector_references)) {
    reference = register_selector(static_cast<const char*>(reference));
  }
  for_each_class(image.classes, add_compiled_class);
  for (void*& reference : entries(image.class_references)) {
    reference = is_missing(static_cast<Class>(reference)) ? nullptr : reference;
  }
  for (void* protocol : entries(image.protocols)) {
    register_protocol(static_cast<sendcheck_protocol*>(protocol), records);
  }
  for (void*& reference : entries(image.protocol_references)) {
    reference = register_protocol(static_cast<sendcheck_protocol*>(reference), records);
  }
}

// Classes come first, as a library's category may extend a class of the executable.
void register_images(std::span<const sendcheck_image* const> images, Records records) {
  const Lock lock(runtime_lock);
  for (const sendcheck_image* image : images) {
    if (image == nullptr || image->size < sizeof(sendcheck_image)) {
      fatal("an image's size must be at least %zu", sizeof(sendcheck_image));
    }
    register_names(*image, records);
  }
  for (const sendcheck_image* image : images) {
    for_each_category(image->categories,
                      [&](const sendcheck_category& category) { add_category(category, records); });
  }
}

void call_load_methods(const sendcheck_image& image) {
  {
    const Lock lock(runtime_lock);
    for_each_class(image.classes_with_load, schedule_class_load);
    for_each_category(image.categories_with_load, schedule_category_load);
  }
  run_scheduled_loads();
}

} // namespace

void sendcheck_load_image(const sendcheck_image* image) {
  const std::lock_guard loading(load_lock);
  register_images({&image, 1}, Records::as_declared);
  call_load_methods(*image);
}

void sendcheck_start_image(const sendcheck_image* image) {
  const std::lock_guard loading(load_lock);
  LinkedImages& linked = global<LinkedImages>();
  // The dynamic linker relocates a whole launch or dlopen before its first constructor, so that
  // one can register them all (rule 14).
  if (!linked.registered.contains(image)) {
    std::vector<const sendcheck_image*> images = linked_images();
    images.push_back(image); // In case a linker script has discarded its note.
    std::erase_if(images, [&](const auto* each) { return !linked.registered.insert(each).second; });
    register_images(images, Records::as_compiled);
  }
  if (linked.started.insert(image).second) {
    call_load_methods(*image);
  }
}

Class objc_readClassPair(Class cls, const objc_image_info* /*info*/) {
  const Lock lock(runtime_lock);
  if (cls->superclass == nullptr ? (description_of(cls).flags & SENDCHECK_CLASS_ROOT) == 0
                                 : !can_be_superclass(cls->superclass)) {
    return nullptr;
  }
  add_compiled_class(cls);
  return realize(cls).self;
}
