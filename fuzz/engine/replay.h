#pragma once

#include "fuzz/engine/isolation.h"

#include <filesystem>

namespace sendcheck::fuzz {

struct Replay {
  Verdict verdict;
  /// From the first step that departs from the model on, they are held to the model's outcomes.
  bool met_expectations = false;
  /// A `=>` is unmet only because the profile departs from the rules on purpose.
  bool differs_by_design = false;
  std::string problems = {}; ///< Each starts with file:line:column.
  std::string unmet = {};    ///< Those of the problems that are about a `=>`.
  scenario::Trace trace = {};
  Extent extent = {};

  [[nodiscard]] bool passed() const { return met_expectations && !verdict.failed(); }
};

Replay replay(const std::filesystem::path& file, const scenario::Scenario& scenario,
              const reference::Profile& profile, Runner& runner);

/// "file:line:column: the runtime departs from the model", and how.
std::string locate_departure(const std::filesystem::path& file, const scenario::Scenario& scenario,
                             const Verdict& verdict);

} // namespace sendcheck::fuzz
