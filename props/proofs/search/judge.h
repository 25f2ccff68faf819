#pragma once

#include "props/proofs/check/specification.h"

namespace sendcheck::proofs {

/// Gives `report` its verdict: refuted if a run of the real code breaks the contract, and proved if
/// the checker accepts a certificate. Throws Undecided.
void judge_search(const Code& code, const Search& search, QueryLog* log, Report& report);

} // namespace sendcheck::proofs
