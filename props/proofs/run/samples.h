// Inputs to try a search on. They are always the same, so a proof always takes the same course.
#pragma once

#include "props/proofs/check/checker.h"
#include "props/proofs/run/input.h"

namespace sendcheck::proofs {

/// Of `count` entries, `lower` are below the key and `upper` are not above it.
struct Shape {
  std::uint64_t lower, upper, count;
};

/// With small keys, and nothing else that could distract a reader. It may not be valid.
SearchInput plain_input(const Contract& contract, const Shape& shape);

/// Every shape up to that length, with plain keys and with keys of the whole range. Shortest first.
std::vector<SearchInput> short_inputs(const Contract& contract, std::uint64_t longest,
                                      std::uint64_t seed = 0);

/// Short lists, then lengths up to the longest, with those near the program's own constants.
std::vector<SearchInput> sample_inputs(const Program& program, const Contract& contract,
                                       std::uint64_t seed = 0);

/// Valid inputs that may lead to the state in which a claim failed.
std::vector<SearchInput> inputs_towards(const Failure& failure, const Contract& contract);

/// The constants that the code compares with or adds, and their neighbours.
std::set<std::uint64_t> constants_of(const Program& program);

} // namespace sendcheck::proofs
