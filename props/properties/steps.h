// Builds steps and names from a series of choices. A smaller choice gives a simpler result, which
// is what lets RapidCheck shrink them.
#pragma once

#include "scenario/scenario.h"

#include <functional>

namespace sendcheck::props {

/// Picks a number below its argument.
using Choose = std::function<std::size_t(std::size_t)>;

struct Vocabulary {
  std::size_t classes;   ///< A step uses classes below this number, and defines this one.
  std::size_t selectors; ///< Not counting the hooks.
  std::size_t imps;
  bool in_body = false;
};

scenario::Action choose_action(const Choose& choose, const Vocabulary& vocabulary);
scenario::Outcome choose_outcome(const Choose& choose, const Vocabulary& vocabulary);

/// Distinct names that are legal but awkward, enough for any step in the vocabulary.
scenario::Names choose_names(const Choose& choose, const Vocabulary& vocabulary);

} // namespace sendcheck::props
