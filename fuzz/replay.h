#pragma once

#include "fuzz/isolation.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// Patience for a run whose verdict is shown to the user, and for one of many in a search.
constexpr std::chrono::milliseconds reporting_patience{2000};
constexpr std::chrono::milliseconds searching_patience{20};

struct Replay {
  Verdict verdict;
  bool passed = false;  ///< The runtime agrees with the model, and meets every `=>`.
  std::string problems; ///< Each starts with file:line:column.
  scenario::Trace trace;
};

Replay replay(const std::filesystem::path& file, const scenario::Scenario& scenario,
              const reference::Profile& profile, Isolation& isolation);

} // namespace sendcheck::fuzz
