// What a register seems to hold at a cut, from the runs that reached it.
#pragma once

#include "props/proofs/check/checker.h"
#include "props/proofs/run/input.h"

#include <memory>

namespace sendcheck::proofs {

/// An input, with the value that it gives each variable that is fixed for a call.
struct Sample {
  SearchInput input;
  Model fixed;

  Sample(const Search& search, SearchInput given);
};

/// A run at a cut.
struct Visit {
  std::shared_ptr<const Sample> sample;
  std::vector<std::uint64_t> values; ///< The live bits of each live register, in order.
};

struct RoleGuess {
  Role role;
  bool is_key = false; ///< Its counter is some entry's key, and no position.

  [[nodiscard]] Integer counter_in(const Visit& visit, std::size_t position) const;
  bool operator==(const RoleGuess&) const = default;
};

/// The most precise role that fits every visit and is not `rejected`, for the live register at
/// `position`.
std::optional<RoleGuess> guess_role(const Search& search, std::size_t node, std::size_t position,
                                    const std::vector<Visit>& visits,
                                    const std::vector<Role>& rejected);

} // namespace sendcheck::proofs
