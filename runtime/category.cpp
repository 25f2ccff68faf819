#include "category.h"

#include "class.h"
#include "class_table.h"
#include "protocols.h"
#include "slots.h"

#include <unordered_map>
#include <vector>

namespace sendcheck::runtime {
namespace {

struct WaitingCategories {
  std::unordered_map<Class, std::vector<const sendcheck_category*>> in_load_order;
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

void attach(const sendcheck_category& category) {
  attach_methods(category.target, category.instance_methods);
  attach_methods(category.target->isa, category.class_methods);
  adopt_protocols(category.target, category.protocols);
  adopt_protocols(category.target->isa, category.protocols);
}

} // namespace

void add_category(const sendcheck_category& category) {
  register_method_names(category.instance_methods);
  register_method_names(category.class_methods);
  if (is_realized(checked_instance_side(category.target))) {
    attach(category);
  } else {
    global<WaitingCategories>().in_load_order[category.target].push_back(&category);
  }
}

void attach_waiting_categories(Class cls) {
  if (const auto waiting = global<WaitingCategories>().in_load_order.extract(cls)) {
    for (const sendcheck_category* category : waiting.mapped()) {
      attach(*category);
    }
  }
}

void reset_categories() {
  global<WaitingCategories>() = WaitingCategories();
}

} // namespace sendcheck::runtime
