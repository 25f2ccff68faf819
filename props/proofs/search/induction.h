#pragma once

#include "props/proofs/guess/samples.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/smt/solver.h"

namespace sendcheck::proofs {

struct Induction {
  std::vector<Obligation> obligations;
  std::vector<LoopInvariant> invariants;
};

/// Infers an inductive invariant for each loop, and tries each obligation under them. Throws
/// Undecided if the solver gives up. `log`, unless null, is left with the queries of the last
/// round.
Induction prove_by_induction(const Search& search, const Samples& samples, QueryLog* log);

} // namespace sendcheck::proofs
