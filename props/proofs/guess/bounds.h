// The tightest bounds of a set of states, on sums of a few of their numbers.
#pragma once

#include "props/proofs/smt/linear.h"

#include <optional>
#include <set>

namespace sendcheck::proofs {

/// A number that facts are about: a variable, or 2 to the power of a variable plus a shift.
struct Column {
  Variable variable;
  bool may_be_doubled = false;
  std::optional<int> exponent_shift = {};

  [[nodiscard]] Integer value_at(Integer of_variable) const;
};

/// A sum of columns, each times a number from -2 to 2.
struct Term {
  std::vector<std::pair<std::size_t, int>> parts;

  /// The code of a sum of terms is the sum of their codes.
  [[nodiscard]] Integer code() const;
};

/// Those with the fewest parts first, since they read best.
std::vector<Term> terms_over(const std::vector<Column>& columns, std::size_t most_parts);

/// `term` <= `limit`
struct Bound {
  const Term* term;
  Integer limit;
  int times_weakened = 0;
  bool is_chosen = false;
};

class Bounds {
public:
  /// Which larger limits are worth keeping, for a term.
  using Thresholds = std::function<const std::set<Integer>&(const Term&)>;

  /// The terms must outlive it.
  explicit Bounds(const std::vector<const Term*>& terms);

  [[nodiscard]] bool has_states() const { return has_states_; }
  /// Afterwards every bound holds of `row`, which has each column's value. States that the solver
  /// made up loosen a bound ever faster, so that it cannot creep.
  void admit(const std::vector<Integer>& row, bool is_made_up, const Thresholds& thresholds);
  /// Chooses those that are not the sum of two others, and do not follow so from `given`.
  void choose(const std::vector<Bound>& given);

  std::vector<Bound> all;

private:
  bool has_states_ = false;
};

} // namespace sendcheck::proofs
