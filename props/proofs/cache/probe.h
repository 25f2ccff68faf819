#pragma once

#include "props/proofs/cache/contract.h"
#include "props/proofs/smt/solver.h"

#include <set>

namespace sendcheck::proofs {

struct EntryProof {
  std::array<std::string, claim_texts.size()> obstacles; ///< Empty for a claim that holds.
  std::optional<std::string> loop;                       ///< The place of its head.
  std::set<std::uint64_t> bytes;                         ///< The addresses of the code proved.

  [[nodiscard]] bool holds() const { return obstacles == decltype(obstacles){}; }
};

/// How many obstacles to look for.
enum class Obstacles : bool { first, one_for_each_claim };

/// Given the table's lemmas. Throws Undecided.
EntryProof prove_entry(const Library& library, const Entry& entry, Solver& solver,
                       Obstacles wanted = Obstacles::one_for_each_claim);

} // namespace sendcheck::proofs
