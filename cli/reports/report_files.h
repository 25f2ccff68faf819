// The files of `--junit`, `--json`, `--markdown` and `--html`. From the start of a run, each says
// that the run has not finished, so that no earlier pass outlives even a `kill -9`.
#pragma once

#include "cli/reports/reports.h"

#include <array>
#include <filesystem>

namespace sendcheck::cli {

class ReportFiles {
public:
  struct File {
    const char *flag, *help;
    std::string (*render)(const Outcome&);
    bool appends = false;
    std::filesystem::path path = {}; ///< Empty unless it is asked for.
    std::string placeholder = {};    ///< What start() has appended.
  };

  std::array<File, 4> files{{
      {"--junit", "Write the results as JUnit XML", junit_report},
      {"--json", "Write the results as JSON", json_report},
      {"--markdown", "Append a summary, as to $GITHUB_STEP_SUMMARY", markdown_report, true},
      {"--html", "Write a report that is one self-contained page", html_report},
  }};

  [[nodiscard]] bool wants_html() const { return !files.back().path.empty(); }

  /// Drops each file that must not be written, and returns the first reason, if any.
  std::optional<std::string> vet(const std::vector<std::filesystem::path>& inputs);
  void start(const std::string& command, const std::string& subject);
  /// Returns why each file that could not be written was not.
  std::vector<std::string> finish(const Outcome& outcome);
};

} // namespace sendcheck::cli
