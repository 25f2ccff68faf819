#pragma once

#include "props/proofs/check/search.h"
#include "props/proofs/report/prove.h"

namespace sendcheck::proofs {

/// Runs the real code in a child process, with the list against a guard page at each end in turn.
/// Gives nothing if the code behaves.
std::optional<Counterexample> confirm_by_running(const MachineCode& code, const Search& search,
                                                 const SearchInput& input);

} // namespace sendcheck::proofs
