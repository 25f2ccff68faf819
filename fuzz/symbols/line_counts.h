// The counters that a library has if it was built for line coverage. Its own code would write them
// out when the process exits, which no fork does, so each fork adds its counts to a shared file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sendcheck::fuzz {

/// Names that file, while lines are being counted.
constexpr const char* line_counts_variable = "SENDCHECK_LINE_COUNTS";

struct LineCounters {
  std::vector<std::span<std::uint64_t>> ranges;
  std::vector<std::string> clang_libraries; ///< The others that have counters are GCC's.
  std::string clang_version;                ///< Such as "19". Empty if they do not say.

  /// Searches the libraries that are loaded now.
  static LineCounters find();
};

/// If the variable is set, has each later fork of this process add its counts to the file.
void count_lines_if_asked();

/// Adds the file's counts to this process's own, for the libraries to write out at its exit.
void take_line_counts(const std::filesystem::path& file);

} // namespace sendcheck::fuzz
