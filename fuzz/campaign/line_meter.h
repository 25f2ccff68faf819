// Line coverage of the runtime under test, over all that this process and its jobs run.
#pragma once

#include "fuzz/adapters/runtime_choice.h"
#include "support/files.h"

#include <map>

namespace sendcheck::fuzz {

struct LineCoverage {
  /// How often each line ran, by source file and line number.
  std::map<std::string, std::map<std::uint32_t, std::uint64_t>> files;

  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string lcov() const;
};

class LineMeter {
public:
  /// Loads the runtime, so make it first. Throws InputError if that has no line counters.
  explicit LineMeter(RuntimeChoice runtime);

  /// Throws EnvironmentError if the compiler's coverage tools are missing, or fail.
  [[nodiscard]] LineCoverage read() const;

private:
  RuntimeChoice runtime_;
  TemporaryFolder folder_;
};

} // namespace sendcheck::fuzz
