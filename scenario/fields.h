// A step's fields by what they are. They are found through a table, since a visit of all kinds of
// step is slow to run and slower to compile.
#pragma once

#include "scenario/step_table.h"

#include <type_traits>

namespace sendcheck::scenario {

/// Where the written fields of one kind of step lie in its Action.
struct Layout {
  enum class Sort : std::uint8_t {
    name,
    method,
    entry,
    imp,
    shape,
    entries,
    selectors,
    count,
    flag
  };
  struct Field {
    Sort sort;
    std::uint8_t offset;
  };

  std::array<Field, 4> fields;
  std::uint8_t size;
};
using Layouts = std::array<Layout, std::variant_size_v<AnyKind>>;

Layouts measure_layouts();

inline std::span<const Layout::Field> fields_of(const Action& action) {
  static const Layouts all = measure_layouts();
  const Layout& layout = all[action.index()];
  return {layout.fields.data(), layout.size};
}

template <class Field, class ActionType>
auto& field_at(ActionType& action, Layout::Field field) {
  using Result = std::conditional_t<std::is_const_v<ActionType>, const Field, Field>;
  return *reinterpret_cast<Result*>(reinterpret_cast<std::uintptr_t>(&action) + field.offset);
}

/// Calls `visit(id, role)` on each class, and `visit(field)` on each other written field. It must
/// accept them all.
template <class ActionType, class Visit>
void for_each_field(ActionType& action, Visit&& visit) {
  auto role = facts_of(action).classes.begin();
  for (const Layout::Field field : fields_of(action)) {
    switch (field.sort) {
    case Layout::Sort::name:
      visit(field_at<ClassId>(action, field), *role++);
      break;
    case Layout::Sort::method:
      visit(field_at<Method>(action, field));
      break;
    case Layout::Sort::entry:
      visit(field_at<Entry>(action, field));
      break;
    case Layout::Sort::imp:
      visit(field_at<ImpId>(action, field));
      break;
    case Layout::Sort::shape:
      visit(field_at<CallShape>(action, field));
      break;
    case Layout::Sort::entries:
      visit(field_at<std::vector<Entry>>(action, field));
      break;
    case Layout::Sort::selectors:
      visit(field_at<std::vector<SelectorId>>(action, field));
      break;
    case Layout::Sort::count:
      visit(field_at<std::uint32_t>(action, field));
      break;
    case Layout::Sort::flag:
      visit(field_at<bool>(action, field));
      break;
    }
  }
}

} // namespace sendcheck::scenario
