// How a reproducer is built against the runtime under test, and what happens when that is tried.
#pragma once

#include "fuzz/program/dialect.h"
#include "fuzz/program/reproducer.h"

#include <functional>

namespace sendcheck::fuzz::evidence {

struct Needs {
  bool objective_c = false, exceptions = false, threads = false;
  std::string vector_flag = {}; ///< Without it, clang passes wide vectors in memory.
};

class BuildCommand {
public:
  BuildCommand(const program::Dialect& dialect, const RuntimeChoice& runtime, const Needs& needs);

  /// With the commands, a comment that has them and `description`, and `code` below that.
  [[nodiscard]] Reproducer reproducer(const std::string& description,
                                      const std::string& code) const;
  /// Builds and runs it. `is_same` says whether its output shows the failure that is meant.
  [[nodiscard]] Reproducer tried(Reproducer program,
                                 const std::function<bool(std::string_view)>& is_same) const;

private:
  std::string kind_, file_name_;
  std::string local_, portable_; ///< Each builds ./repro.
  bool is_sanitized_ = false;
};

/// The folders in which the runtime's headers are looked for, the user's first.
std::vector<std::filesystem::path> header_folders(const program::Dialect& dialect,
                                                  const RuntimeChoice& runtime);

} // namespace sendcheck::fuzz::evidence
