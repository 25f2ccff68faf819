#pragma once

#include "props/proofs/check/specification.h"

namespace sendcheck::proofs {

/// In SMT-LIB.
struct Lemma {
  const char* claim;
  const char* premise;
  const char* conclusion;

  /// `context` has the declarations, and whatever else is assumed.
  Obligation prove(Solver& solver, const char* logic, const std::string& context) const;
};

/// Proved if every answer is the wanted one.
Obligation expect(std::string claim, const std::vector<Answer>& answers, Answer wanted);

/// Links the ghost bounds to sorted lists, and shows that the assumptions exclude no count.
std::vector<Obligation> prove_lemmas(const Search& search, QueryLog* log);

} // namespace sendcheck::proofs
