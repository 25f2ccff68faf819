#pragma once

#include "props/proofs/lift/ir.h"

namespace sendcheck::proofs {

/// With the System V calling convention. Registers 0 to 15 are numbered as in the encoding.
const Architecture& x86_64();
/// With the standard calling convention. Registers 0 to 30 are x0 to x30, and 31 is sp.
const Architecture& aarch64();

} // namespace sendcheck::proofs
