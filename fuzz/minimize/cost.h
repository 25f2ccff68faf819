// The order in which one scenario is simpler than another.
#pragma once

#include "scenario/scenario.h"

#include <compare>

namespace sendcheck::fuzz::shrink {

/// Compared member by member. Every count is a natural number, and finitely many texts share the
/// same counts, so a search that only moves to lower costs ends.
struct Cost {
  std::size_t steps = 0;
  std::size_t body_steps = 0;
  std::size_t classes = 0;
  std::size_t step_ranks = 0; ///< Higher for kinds of step that do more.
  std::size_t entries = 0;
  std::size_t arguments = 0;
  std::size_t type_ranks = 0;
  std::size_t placeholders = 0; ///< `self` and `$sel`.
  std::size_t hooks = 0;
  std::size_t odd_sides = 0; ///< Class methods, except that for hooks the instance side is odd.
  std::size_t selectors = 0;
  std::size_t reused_imps = 0;
  std::size_t padding = 0;
  std::size_t target_depths = 0;
  std::size_t definition_positions = 0;
  std::string text; ///< Settles ties, so that equally simple scenarios meet in one form.

  auto operator<=>(const Cost&) const = default;
};

/// `scenario` is canonically named.
Cost cost_of(const scenario::Scenario& scenario);

} // namespace sendcheck::fuzz::shrink
