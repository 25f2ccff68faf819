#pragma once

#include "props/proofs/cache/contract.h"

#include <set>

namespace sendcheck::proofs {

/// All that has to hold for an entry to keep its contract.
struct Walk {
  /// Each formula includes the path that leads to it, and each `otherwise` its place.
  std::vector<Demand> demands;
  std::size_t arbitrary_count = 0;       ///< Of the variables `anyN` in the formulas.
  std::vector<std::string> exits;        ///< The condition of each path that leaves the entry.
  std::set<std::uint64_t> returned_code; ///< Addresses in the library that it returns.
  std::optional<std::string> loop;       ///< The place of its head.
  std::set<std::uint64_t> bytes;         ///< The addresses of all the code on its paths.
};

/// Follows every path from `start`, and once round the loop from any bucket. Throws Undecided.
Walk walk(const Library& library, const EntryContract& contract, std::uint64_t start);

} // namespace sendcheck::proofs
