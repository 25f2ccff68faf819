#pragma once

#include "props/proofs/lift/program.h"

namespace sendcheck::proofs {

/// Rewrites loads and stores at fixed places in the function's own frame as copies. Throws
/// Undecided on any other store, and unless the stack pointer is known at every instruction.
void turn_stack_slots_into_registers(Program& program);

} // namespace sendcheck::proofs
