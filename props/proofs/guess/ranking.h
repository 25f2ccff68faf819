// Termination. Counters stand for machine values, so they take finitely many values, and a rank
// that never rises can fall only finitely often: it needs no lower bound.
#pragma once

#include "props/proofs/smt/solver.h"

namespace sendcheck::proofs {

/// One path from a loop head to the next. Heads are named by their nodes.
struct Transition {
  std::size_t from;
  std::size_t to;
  Formula premise;
  std::map<Variable, Linear> counters; ///< Those of `to`, in terms of those of `from`.
};

struct Ranking {
  std::map<std::size_t, std::vector<Linear>> ranks; ///< Lexicographic, for each head.
  std::optional<std::size_t> unranked_head;         ///< On a cycle that may not end.
};

Ranking find_ranking(Solver& solver, const std::map<std::size_t, std::vector<Variable>>& counters,
                     std::vector<Transition> transitions);

} // namespace sendcheck::proofs
