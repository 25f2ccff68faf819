// The one function of another file that a search may call. Compilers clear locals with it.
#pragma once

#include "props/proofs/lift/frame.h"

namespace sendcheck::proofs {

/// All that a call does before it returns. Throws Undecided unless the length is a constant.
std::vector<Step> memset_steps(const Architecture& architecture, const Frame& frame);

} // namespace sendcheck::proofs
