// One run's results in each format that docs/reports.md describes. Any text in them may be a
// user's, and hold any bytes.
#pragma once

#include "cli/results/results.h"

namespace sendcheck::cli {

struct Outcome {
  std::string command; ///< Such as "fuzz".
  std::string subject; ///< The runtime or file that was checked.
  std::vector<Suite> suites;
};

std::string junit_report(const Outcome& outcome);
std::string json_report(const Outcome& outcome);
std::string markdown_report(const Outcome& outcome);
std::string html_report(const Outcome& outcome);

} // namespace sendcheck::cli
