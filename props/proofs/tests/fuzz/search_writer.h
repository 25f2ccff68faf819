// Writes searches in C, for any contract, right or with one small fault.
#pragma once

#include "props/proofs/report/contract.h"

#include <random>

namespace sendcheck::proofs {

struct WrittenSearch {
  std::string name;
  Contract contract;
  std::string source; ///< Its macros and types have names of their own.
  /// Whether it is right by construction. One with a fault may still happen to be.
  bool is_right;
};

WrittenSearch write_search(const std::string& name, std::mt19937_64& random);

} // namespace sendcheck::proofs
