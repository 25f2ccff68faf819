// The candidate facts of one loop head, for Houdini: start with all that the samples allow, and
// weaken those that a counterexample breaks.
#pragma once

#include "props/proofs/smt/solver.h"

namespace sendcheck::proofs {

class Invariant {
public:
  Invariant() = default;
  /// Each sample gives a value to the counters and the ghost bounds.
  Invariant(const std::vector<Variable>& counters, const std::vector<Model>& samples);

  /// The conjunction of the facts that were last chosen, as weakened since.
  [[nodiscard]] Formula formula() const;
  /// Afterwards `formula` holds in `state`.
  void admit(const Model& state);
  /// Chooses a few facts that imply all the rest, given what the solver assumes.
  void choose_facts(Solver& solver);
  [[nodiscard]] std::vector<std::string> describe(const VariableNames& name) const;

private:
  /// If the guard holds, `term` <= `bound`.
  struct Fact {
    std::size_t guard;
    Linear term;
    Integer bound;
    bool chosen = false;

    [[nodiscard]] Formula formula() const;
  };

  std::vector<Fact> facts_; ///< Simplest first.
  bool choice_is_stale_ = true;
};

} // namespace sendcheck::proofs
