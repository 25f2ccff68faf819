// What the proofs from machine code take for granted about the machine and the file.
#pragma once

#include "props/proofs/report/report.h"

namespace sendcheck::proofs {

/// `machine` is ELF's e_machine.
std::vector<Assumption> platform_assumptions(unsigned machine);

} // namespace sendcheck::proofs
