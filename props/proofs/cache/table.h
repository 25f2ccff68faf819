// The cache's table in SMT-LIB, and what holds of any probe that visits its buckets in order.
#pragma once

#include "props/proofs/report/prove.h"
#include "props/proofs/smt/solver.h"

namespace sendcheck::proofs {

/// Declares the memory `(word address)`, and `selector`, `table`, `mask`, `present` and `place`,
/// the selector's byte offset in the table. Defines `valid`, `home`, `(next at)`, `(passes at)` and
/// `(known at)`, which is what a probe may take for granted when it comes to offset `at`.
const std::string& table_definitions();

/// Shows that `known` holds all along the probe's way, and that the way ends.
std::vector<Obligation> prove_table_lemmas(QueryLog* log);

} // namespace sendcheck::proofs
