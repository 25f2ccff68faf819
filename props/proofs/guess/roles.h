// What a register holds at a loop head. A role is a guess, which is checked on every arrival.
#pragma once

#include "props/proofs/check/specification.h"
#include "props/proofs/guess/samples.h"

namespace sendcheck::proofs {

/// The register's low `width` bits are `base` + `unit` * counter + `offset`, modulo 2^width.
struct Role {
  Register reg;
  unsigned width = 64;               ///< 0 if nothing is known.
  std::optional<Register> base = {}; ///< Stands for its value on entry.
  std::int64_t unit = 0;             ///< 0 if there is no counter.
  std::int64_t offset = 0;

  [[nodiscard]] bool has_counter() const { return unit != 0; }
  /// The right-hand side, in terms of `ghost::counter(reg)`.
  [[nodiscard]] Linear term(const Specification& specification) const;
  /// Any value that the register could have in this role.
  Linear any_value(const Specification& specification, Integers& integers) const;
  /// The counter that `value` stands for (0 if the role has none), or nothing if it may not fit.
  std::optional<Linear> match(const Specification& specification, Integers& integers,
                              const Linear& value) const;
  [[nodiscard]] std::int64_t counter_in(const Visit& visit) const;
};

/// The roles that fit all visits, the most precise last. The first says nothing, so it always fits.
std::vector<Role> guess_roles(const Search& search, Register reg, const std::vector<Visit>& visits);

} // namespace sendcheck::proofs
