// Where to state invariants. Any nodes that break every cycle will do.
#pragma once

#include "props/proofs/lift/program.h"

namespace sendcheck::proofs {

std::set<std::size_t> loop_heads(const Program& program);

/// Where few values are live. A compiler may rotate a loop so that its head lies between a read and
/// the comparison that uses it.
std::set<std::size_t> quiet_cuts(const Program& program);

} // namespace sendcheck::proofs
