#pragma once

#include "fuzz/isolation.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// Patience for a run whose verdict is shown to the user, and for one of many in a search.
constexpr std::chrono::milliseconds reporting_patience{1000};
constexpr std::chrono::milliseconds searching_patience{20};

struct Replay {
  Verdict verdict;
  /// Of the steps before any that departs from the model.
  bool met_expectations = false;
  /// A `=>` is unmet only because the profile departs from the rules on purpose.
  bool differs_by_design = false;
  std::string problems = {}; ///< Each starts with file:line:column.
  scenario::Trace trace = {};

  [[nodiscard]] bool passed() const { return met_expectations && !verdict.failed(); }
};

Replay replay(const std::filesystem::path& file, const scenario::Scenario& scenario,
              const reference::Profile& profile, Isolation& isolation);

} // namespace sendcheck::fuzz
