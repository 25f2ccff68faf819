// Scenarios on disk. Everything here throws InputError with file, line, column and cause.
#pragma once

#include "reference/model/predict.h"

#include "support/errors.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// A valid scenario that the runtime cannot be asked to run. The outcome is undecided.
struct LackingStep : EnvironmentError {
  using EnvironmentError::EnvironmentError;
};

/// The files given, and the .scn files below the folders given. A folder without any is an error.
std::vector<std::filesystem::path> find_scenarios(const std::vector<std::filesystem::path>& paths);

/// A scenario that parses and has no undefined step. Also throws LackingStep.
scenario::Scenario load_scenario(const std::filesystem::path& file,
                                 const reference::Profile& profile);

/// Likewise, for a file that has been read.
scenario::Scenario load_scenario(const std::filesystem::path& file, std::string_view text,
                                 const reference::Profile& profile);

/// "file:line:column".
std::string locate(const std::filesystem::path& file, scenario::Position position);

/// Sixteen hexadecimal digits that depend on `text` alone.
std::string content_hash(std::string_view text);

} // namespace sendcheck::fuzz
