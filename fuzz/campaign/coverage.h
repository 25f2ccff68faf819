// Coverage over time, as libFuzzer counts it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sendcheck::fuzz {

struct CoverageSample {
  double seconds = 0;
  std::uint64_t scenarios = 0;
  std::uint64_t edges = 0;    ///< Of the runtime's code; none unless it is instrumented.
  std::uint64_t features = 0; ///< Edges and the model's counters, by how often each was hit.

  /// Raises the counts to those of the last status line in a job's log.
  void read(std::string_view log);
};

/// A log with only what libFuzzer prints of a failure.
std::string without_status_lines(std::string_view log);

} // namespace sendcheck::fuzz
