#pragma once

#include "props/proofs/lift/program.h"
#include "props/proofs/report/prove.h"

namespace sendcheck::proofs {

struct ChosenContract {
  Contract contract;
  std::vector<std::string> notes = {}; ///< Where its parts came from, and what else they could be.
};

/// Fills in what the flags leave out, from the types of `symbol` and from the defaults. Throws
/// InputError if the types contradict the flags, or if there is no telling which contract is meant.
ChosenContract choose_contract(const SearchTarget& target, const std::string& symbol,
                               const Program& program);

} // namespace sendcheck::proofs
