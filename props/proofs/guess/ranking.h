#pragma once

#include "props/proofs/check/checker.h"

namespace sendcheck::proofs {

/// Gives every cut a rank, from the arrivals that the checker found. If it finds none for some
/// loop, it gives a state in that loop. The solver assumes the precondition.
std::optional<Model> add_ranks(Certificate& certificate, const std::vector<Arrival>& arrivals,
                               Solver& solver);

} // namespace sendcheck::proofs
