// Registers one image's tables with the runtime.

#include "category.h"
#include "class.h"
#include "class_table.h"
#include "load_queue.h"
#include "selector.h"

#include <span>

using namespace sendcheck::runtime;

namespace {

std::span<void*> entries(const sendcheck_table& table) {
  return {table.begin, table.end};
}

void add_compiled_class(Class cls) {
  register_method_names(description_of(cls).methods);
  register_method_names(description_of(cls->isa).methods);
  add_pair(cls);
  publish_name(cls);
}

// A category has no target if its class was weakly linked and is missing.
template <class Action>
void for_each_category(const sendcheck_table& table, Action action) {
  for (void* entry : entries(table)) {
    if (const auto& category = *static_cast<sendcheck_category*>(entry); category.target) {
      action(category);
    }
  }
}

// Names become selectors here, not on realization, so that their order is fixed by the images.
void register_image(const sendcheck_image& image) {
  const Lock lock(runtime_lock);
  for (void*& reference : entries(image.selector_references)) {
    reference = register_selector(static_cast<const char*>(reference));
  }
  for (void* cls : entries(image.classes)) {
    add_compiled_class(static_cast<Class>(cls));
  }
  for_each_category(image.categories, add_category);
  for (void* cls : entries(image.classes_with_load)) {
    schedule_class_load(static_cast<Class>(cls));
  }
  for_each_category(image.categories_with_load, schedule_category_load);
}

} // namespace

void sendcheck_load_image(const sendcheck_image* image) {
  if (image == nullptr || image->size < sizeof(sendcheck_image)) {
    fatal("sendcheck_load_image needs an image whose size is at least %zu",
          sizeof(sendcheck_image));
  }
  const std::lock_guard loading(load_lock());
  register_image(*image);
  run_scheduled_loads();
}
