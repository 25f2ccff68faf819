// What a function's types say about its contract.
#pragma once

#include "props/proofs/types/signature.h"

namespace sendcheck::proofs {

/// Every contract that the types and the flags allow. Types say nothing of `finds`.
std::vector<Contract> readings_of(const Signature& signature, const ContractFlags& flags);

/// How the types contradict a flag, if they do. `contract` has the flags, with defaults for the
/// rest.
std::optional<std::string> contradiction(const Signature& signature, const ContractFlags& flags,
                                         const Contract& contract);

} // namespace sendcheck::proofs
