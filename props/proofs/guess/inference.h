// Writes a certificate. It may be wrong in any way: only the checker's verdict on it counts.
#pragma once

#include "props/proofs/check/checker.h"
#include "props/proofs/run/input.h"

namespace sendcheck::proofs {

struct Inference {
  Certificate certificate; ///< The plainest one, if none was found that the checker accepts.
  std::vector<LoopInvariant> descriptions;
};

/// Given what the checker found wrong with a draft. Inference stops if it returns true.
using FailureHandler = std::function<bool(const Failure&)>;

/// Throws Undecided if the solver gives up before there is a first certificate.
Inference infer_certificate(const Search& search, const std::vector<SearchInput>& inputs,
                            Solver& solver, const FailureHandler& handle);

} // namespace sendcheck::proofs
