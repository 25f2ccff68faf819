// A contract as flags, and in words.
#pragma once

#include "props/proofs/report/contract.h"

namespace sendcheck::proofs {

// These read the value of a flag, and throw InputError with what it may be.
Parameters parse_parameters(std::string_view text);
KeyForm parse_key(std::string_view text);
Finds parse_finds(std::string_view text);
Returns parse_returns(std::string_view text);

std::string spell(IntegerType type);
std::string spell(const Parameters& parameters);
std::string spell(const KeyForm& key);
std::string spell(Finds finds);
std::string spell(const Returns& returns);

std::string flags_of(const Contract& contract);
/// Only the flags in which the two differ.
std::string flags_of(const Contract& contract, const Contract& other);

/// What the result is, such as "a pointer to the first entry that has the key, or null".
std::string result_in_words(const Contract& contract);
/// The whole claim, as one sentence.
std::string theorem_of(const Contract& contract);

} // namespace sendcheck::proofs
