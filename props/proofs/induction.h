#pragma once

#include "props/proofs/prove.h"
#include "props/proofs/samples.h"

namespace sendcheck::proofs {

struct Induction {
  std::vector<Obligation> obligations;
  std::vector<LoopInvariant> invariants;
};

/// Infers an inductive invariant for each loop, and tries each obligation under them. Throws
/// Undecided if the solver gives up.
Induction prove_by_induction(const Search& search, const Samples& samples);

} // namespace sendcheck::proofs
