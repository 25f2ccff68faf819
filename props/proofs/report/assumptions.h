// What the proofs from machine code take for granted about the machine and the file.
#pragma once

#include "props/proofs/report/contract.h"
#include "props/proofs/report/report.h"

namespace sendcheck::proofs {

/// `machine` is ELF's e_machine.
std::vector<Assumption> platform_assumptions(unsigned machine);

/// A search's precondition in words. `sorted_by` says what vouches for the list's order.
std::vector<Assumption> contract_assumptions(unsigned machine, const Contract& contract,
                                             const std::string& sorted_by);

} // namespace sendcheck::proofs
