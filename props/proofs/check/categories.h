// The step from one sorted list to a class with categories. It is about the algorithm, not the
// machine code: its premises are what the search's proof and the properties establish.
#pragma once

#include "props/proofs/report/prove.h"
#include "props/proofs/smt/solver.h"

#include <span>

namespace sendcheck::proofs {

struct Premise {
  Assumption assumption;
  const char* formula;
};

std::vector<Premise> category_premises();
std::vector<Obligation> prove_category_step(std::span<const Premise> premises, QueryLog* log);

} // namespace sendcheck::proofs
