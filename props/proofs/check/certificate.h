// All that inference hands to the checker. Nothing in it is believed.
#pragma once

#include "props/proofs/lift/ir.h"
#include "props/proofs/smt/linear.h"

namespace sendcheck::proofs {

/// The live bits of a register are `base` + `unit` * counter, taken modulo 2^`width`.
struct Role {
  unsigned width = 64;
  Linear base = {};         ///< In terms of values that do not change during the call.
  Integer unit = 0;         ///< 0 if there is no counter.
  Integer lowest = 0;       ///< `unit` * counter is one of the 2^`width` numbers from here on.
  bool may_be_null = false; ///< The register is then 0 if the counter is `null_counter`.

  bool operator==(const Role&) const = default;
  static constexpr Integer null_counter = -power_of_two(65);
};

/// What holds whenever a run reaches a node. A register without a role may hold anything.
struct Cut {
  std::map<Register, Role> roles = {};
  std::vector<Formula> facts = {}; ///< About the counters and the values that do not change.
  /// Falls, in dictionary order, on every way from one cut to the next. Counters take finitely many
  /// values, so it needs no lower bound.
  std::vector<Linear> rank = {};
};

/// By node. Every cycle of the program must have a cut.
using Certificate = std::map<std::size_t, Cut>;

} // namespace sendcheck::proofs
