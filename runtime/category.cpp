#include "category.h"

#include "additions.h"
#include "class.h"
#include "class_table.h"
#include "slots.h"

#include <unordered_map>
#include <vector>

namespace sendcheck::runtime {
namespace {

struct CompiledCategory : sendcheck_category {
  const void* class_properties;
};

struct WaitingCategories {
  std::unordered_map<Class, std::vector<std::pair<const sendcheck_category*, Records>>>
      in_load_order;
};

void attach_methods(Class cls, MethodList* methods) {
  // A side without methods keeps its remembered misses (rule 32).
  if (methods == nullptr || methods->count == 0) {
    return;
  }
  note_new_methods(cls, names_in(*methods));
  state_of(cls).methods.attach(*methods);
  flush_for_new_methods(cls, names_in(*methods));
}

void attach(const sendcheck_category& category, Records records) {
  attach_methods(category.target, category.instance_methods);
  attach_methods(category.target->isa, category.class_methods);
  add_lists(category.target, category.protocols, category.properties);
  add_lists(category.target->isa, category.protocols,
            records == Records::as_compiled
                ? static_cast<const CompiledCategory&>(category).class_properties
                : nullptr);
}

} // namespace

void add_category(const sendcheck_category& category, Records records) {
  register_method_names(category.instance_methods);
  register_method_names(category.class_methods);
  if (is_realized(checked_instance_side(category.target))) {
    attach(category, records);
  } else {
    global<WaitingCategories>().in_load_order[category.target].emplace_back(&category, records);
  }
}

void attach_waiting_categories(Class cls) {
  if (const auto waiting = global<WaitingCategories>().in_load_order.extract(cls)) {
    for (const auto& [category, records] : waiting.mapped()) {
      attach(*category, records);
    }
  }
}

void reset_categories() {
  global<WaitingCategories>() = WaitingCategories();
}

} // namespace sendcheck::runtime
