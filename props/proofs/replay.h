#pragma once

#include "props/proofs/prove.h"
#include "props/proofs/search.h"

namespace sendcheck::proofs {

/// Runs the real code in a child process, with the list against a guard page at each end in turn.
/// Gives nothing if the code behaves, or if this processor cannot run it.
std::optional<Counterexample> confirm_natively(const MachineCode& code, const Search& search,
                                               const SearchInput& input);

} // namespace sendcheck::proofs
