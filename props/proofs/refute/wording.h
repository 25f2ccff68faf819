#pragma once

#include "props/proofs/report/report.h"
#include "props/proofs/run/lifted_run.h"

namespace sendcheck::proofs {

/// A run that broke the contract, for a person to read.
Counterexample counterexample_of(const Contract& contract, const SearchInput& input,
                                 const RunOutcome& outcome);

} // namespace sendcheck::proofs
