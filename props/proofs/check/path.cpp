#include "props/proofs/check/path.h"

namespace sendcheck::proofs {

void Path::explore(Solver& solver, const std::function<bool(Path&)>& run) {
  for (std::vector<Turn> trail;;) {
    const Solver::Scope scope(solver);
    Path path(solver, trail);
    if (!run(path)) {
      return;
    }
    while (!trail.empty() && !trail.back().other_side_pending) {
      trail.pop_back();
    }
    if (trail.empty()) {
      return;
    }
    trail.back() = {false, false};
  }
}

bool Path::decide(const Formula& condition) {
  if (!has_variables(condition)) {
    return holds_in(condition, {});
  }
  if (position_ == trail_.size()) {
    const bool possible = solver_.can_hold(condition);
    trail_.push_back({possible, possible && !solver_.entails(condition)});
  }
  const bool answer = trail_[position_++].answer;
  assume(answer ? condition : negation(condition));
  return answer;
}

bool Path::entails(const Formula& formula) {
  if (!has_variables(formula)) {
    return holds_in(formula, {});
  }
  if (position_ == trail_.size()) {
    trail_.push_back({solver_.entails(formula), false});
  }
  return trail_[position_++].answer;
}

void Path::assume(const Formula& formula) {
  solver_.assume(formula);
  facts_.push_back(formula);
}

} // namespace sendcheck::proofs
