// Rule 50: is there an order of the changes in which each operation's answer was right at some
// moment while it ran?
#pragma once

#include "reference/threads/world.h"

#include <functional>
#include <set>

namespace sendcheck::reference {

using Time = std::uint32_t;

struct Operation {
  Time begin, end;
  /// The answer in a world, in the words of `observed`. A change also makes itself.
  std::function<std::string(World&)> answer;
  std::string observed = {};
  bool is_change = false;
  /// An earlier operation of the same step, which takes effect first.
  std::optional<std::size_t> after = {};
};

struct Misfit {
  std::size_t operation;
  std::set<std::string> answers; ///< Those that it could have given.
};

/// Nothing if there is such an order. Otherwise, the operation at which the order that explains
/// the most breaks down. Throws std::length_error if there are too many orders to try.
std::optional<Misfit> find_misfit(const std::vector<Operation>& operations);

} // namespace sendcheck::reference
