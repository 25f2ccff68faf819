// All that needs to know the type of each kind of step.
#include "scenario/fields.h"

namespace sendcheck::scenario {
namespace {

template <class... Kinds>
auto makers_of(const std::variant<Kinds...>* /*variant*/) {
  return std::array<AnyKind (*)(void*), sizeof...(Kinds)>{[](void* kind) {
    return AnyKind(std::in_place_type<Kinds>,
                   kind != nullptr ? std::move(*static_cast<Kinds*>(kind)) : Kinds{});
  }...};
}

/// From a struct of that kind, or else blank.
AnyKind make(std::size_t index, void* kind) {
  static const auto makers = makers_of(static_cast<AnyKind*>(nullptr));
  return makers[index](kind);
}

// A field of another type does not compile.
template <class Field>
constexpr auto sort_of = static_cast<Layout::Sort>(index_among<Field>(
    static_cast<std::variant<ClassId, Method, Entry, ImpId, CallShape, std::vector<Entry>,
                             std::vector<SelectorId>, std::uint32_t, bool>*>(nullptr)));

} // namespace

Action::Action() = default;
Action::Action(const Action& other) = default;
Action::Action(Action&& other) noexcept = default;
Action& Action::operator=(const Action& other) = default;
Action& Action::operator=(Action&& other) noexcept = default;
Action::~Action() = default;

Action::Action(std::size_t index, void* kind) : AnyKind(make(index, kind)) {}

bool Action::operator==(const Action& other) const {
  return static_cast<const AnyKind&>(*this) == static_cast<const AnyKind&>(other);
}

Action blank(StepKind kind) {
  const auto first = std::ranges::upper_bound(step_table.first_rows, index_of(kind)) - 1;
  Action action(static_cast<std::size_t>(first - step_table.first_rows.begin()), nullptr);
  if (auto* send = std::get_if<Send>(&action)) {
    send->route = static_cast<Route>(index_of(kind) - *first);
  }
  return action;
}

Layouts measure_layouts() {
  Layouts all{};
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Action action(index, nullptr);
    const auto add = [&]<class Field>(const Field& field) {
      if constexpr (!std::is_same_v<Field, Route>) { // The keyword says that.
        const auto offset =
            reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&action);
        all[index].fields.at(all[index].size++) = {sort_of<Field>,
                                                   static_cast<std::uint8_t>(offset)};
      }
    };
    const auto add_all = [&](const auto&... fields) { (add(fields), ...); };
    std::visit([&](const auto& step) { std::apply(add_all, step.fields(step)); }, action);
  }
  return all;
}

} // namespace sendcheck::scenario
