// The facts of all kinds of step as one table.
#pragma once

#include "scenario/steps.h"

#include <algorithm>
#include <optional>
#include <span>

namespace sendcheck::scenario {

/// A row of the table. Each route of a send is a kind of its own.
enum class StepKind : std::uint8_t {};

template <class Variant>
struct StepTable;

template <class... Kinds>
struct StepTable<std::variant<Kinds...>> {
  static constexpr std::span<const Facts> rows_of(const Facts& one) { return {&one, 1}; }
  static constexpr std::span<const Facts> rows_of(std::span<const Facts> all) { return all; }

  std::array<Facts, (rows_of(Kinds::facts).size() + ...)> rows{};
  std::array<std::uint8_t, sizeof...(Kinds)> first_rows{};

  constexpr StepTable() {
    std::size_t row = 0, index = 0;
    for (const std::span<const Facts> own : {rows_of(Kinds::facts)...}) {
      first_rows[index++] = static_cast<std::uint8_t>(row);
      std::ranges::copy(own, &rows[row]);
      row += own.size();
    }
  }
};
inline constexpr StepTable<AnyKind> step_table;
constexpr std::size_t step_kind_count = step_table.rows.size();

constexpr std::optional<StepKind> kind_named(std::string_view keyword) {
  const auto row = std::ranges::find(step_table.rows, keyword, &Facts::keyword);
  return row == step_table.rows.end()
             ? std::nullopt
             : std::optional(static_cast<StepKind>(row - step_table.rows.begin()));
}

/// An unknown keyword does not compile.
consteval StepKind operator""_step(const char* keyword, std::size_t size) {
  return kind_named({keyword, size}).value();
}

inline StepKind kind_of(const Action& action) {
  const auto* send = std::get_if<Send>(&action);
  return static_cast<StepKind>(step_table.first_rows[action.index()] +
                               (send != nullptr ? index_of(send->route) : 0));
}

constexpr const Facts& facts_of(StepKind kind) {
  return step_table.rows[index_of(kind)];
}
inline const Facts& facts_of(const Action& action) {
  return facts_of(kind_of(action));
}

/// A step of that kind, for for_each_field() to fill in.
Action blank(StepKind kind);

/// A kind, as likely as its `weight`. `below(n)` gives a random number under n.
template <class Weight, class Below>
StepKind pick_kind(Weight weight, const Below& below) {
  std::array<std::size_t, step_kind_count> ends{};
  for (std::size_t row = 0, total = 0; row < ends.size(); ++row) {
    ends[row] = total += weight(static_cast<StepKind>(row));
  }
  return static_cast<StepKind>(std::ranges::upper_bound(ends, below(ends.back())) - ends.begin());
}

} // namespace sendcheck::scenario
