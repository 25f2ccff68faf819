#pragma once

#include "props/proofs/specification.h"

namespace sendcheck::proofs {

/// Links the ghost bounds to sorted lists, and shows that the assumptions exclude no count.
std::vector<Obligation> prove_lemmas(const Specification& specification, QueryLog* log);

} // namespace sendcheck::proofs
