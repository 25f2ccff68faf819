// Runs of the lifted code on short lists. They only suggest; nothing is proved from them.
#pragma once

#include "props/proofs/check/search.h"

#include <map>

namespace sendcheck::proofs {

/// The machine at a loop head.
struct Visit {
  std::vector<std::uint64_t> registers;
  std::vector<std::uint64_t> entry_registers;
  std::uint64_t lower, upper, count;
};

struct Samples {
  std::map<std::size_t, std::vector<Visit>> visits; ///< By node.
  /// Inputs that may show the code to be wrong, the most readable first.
  std::vector<SearchInput> suspects;
};

/// A run on `count` entries that takes more instructions than this is suspected of never ending.
constexpr std::size_t instruction_limit(std::size_t count) {
  return 500 + 100 * count;
}

Samples sample(const Search& search);

} // namespace sendcheck::proofs
