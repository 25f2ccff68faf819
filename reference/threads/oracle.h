// Judges what threads did, by rules 18, 19, 26 and 50. docs/threads.md states what it accepts.
#pragma once

#include "reference/model/profile.h"
#include "scenario/trace.h"

namespace sendcheck::reference {

struct Breach {
  enum class Kind : std::uint8_t { method, receiver, initialize, resolver, answer, deadlock };
  Kind kind;
  std::size_t step; ///< A top-level one.
  std::string account;
  std::string_view how; ///< One word for what went wrong, such as "missed". Records hold it.
};

/// `trace` is a whole run's, and agrees with the model up to the first block.
/// Throws std::length_error if it is too tangled to judge.
std::optional<Breach> find_breach(const scenario::Scenario& scenario, const Profile& profile,
                                  scenario::Events trace);

} // namespace sendcheck::reference
