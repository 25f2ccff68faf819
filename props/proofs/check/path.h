// Symbolic execution, one path at a time. Every comparison splits the path, so flags are constants
// and every other value is a linear term.
#pragma once

#include "props/proofs/smt/solver.h"

namespace sendcheck::proofs {

class Path {
public:
  /// Variables below this are the caller's.
  static constexpr int first_fresh_variable = 10'000;

  /// Calls `run` once for each feasible way through its calls of `decide`, until it returns false.
  /// Given the same answers, `run` must ask the same questions.
  static void explore(Solver& solver, const std::function<bool(Path&)>& run);

  bool decide(const Formula& condition);
  bool entails(const Formula& formula);
  /// Only for what defines a fresh variable, or is true of every real run along this path.
  void assume(const Formula& formula);
  Variable fresh() { return Variable{next_variable_++}; }
  [[nodiscard]] const std::vector<Formula>& facts() const { return facts_; }

private:
  struct Turn {
    bool answer;
    bool other_side_pending;
  };

  Path(Solver& solver, std::vector<Turn>& trail) : solver_(solver), trail_(trail) {}

  Solver& solver_;
  std::vector<Turn>& trail_; ///< The answers so far. A later path replays them without the solver.
  std::size_t position_ = 0;
  int next_variable_ = first_fresh_variable;
  std::vector<Formula> facts_;
};

} // namespace sendcheck::proofs
