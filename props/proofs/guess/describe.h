#pragma once

#include "props/proofs/guess/invariant.h"

namespace sendcheck::proofs {

/// One cut of a certificate, for a person to read.
LoopInvariant describe(const Search& search, std::size_t node, const Cut& cut,
                       const Invariant& invariant);

} // namespace sendcheck::proofs
