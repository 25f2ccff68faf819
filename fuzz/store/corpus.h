// A corpus on disk: a folder of scenarios, each named after its content.
//
// libFuzzer writes and deletes files in place, so it is never given the folder itself. A file gets
// there only whole, by a rename, and never in place of another.
#pragma once

#include "scenario/scenario.h"

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace sendcheck::fuzz {

/// In bytes. libFuzzer cuts a longer input short.
constexpr std::size_t longest_input = 8192;

struct Stored {
  std::filesystem::path file;
  bool is_new;
};

/// Writes STEM.scn, or STEM-2.scn and so on if that holds something else. Throws EnvironmentError.
Stored store_scenario(const std::filesystem::path& folder, const std::string& stem,
                      std::string_view text);

struct StoredInputs {
  std::vector<std::pair<std::filesystem::path, scenario::Scenario>> scenarios;
  std::size_t left_out = 0; ///< Files that are no scenario.
};

/// The files given, and those below the folders given, whatever their names. Throws InputError if
/// a path is missing, or has no scenario.
StoredInputs stored_inputs(const std::vector<std::filesystem::path>& paths);

/// The stand-ins for a corpus folder that the jobs of one run work on.
class WorkingCorpus {
public:
  /// Creates `stored` if it is missing. Throws InputError.
  WorkingCorpus(std::filesystem::path stored, const std::filesystem::path& scratch);

  /// libFuzzer's arguments: the folder that it adds to, then the one that it resumes from.
  [[nodiscard]] std::vector<std::string> folders() const { return {found_, links_}; }

  /// The stored files that jobs are not given, as they are too long, have threads or do not parse.
  [[nodiscard]] const std::vector<std::filesystem::path>& outliers() const { return outliers_; }

  /// The stored scenarios with `preempt any` that a search has written. They are no outliers.
  [[nodiscard]] const std::vector<scenario::Scenario>& preempted() const { return preempted_; }

  /// Throws EnvironmentError.
  void add(const scenario::Scenario& scenario);
  /// Stores the inputs that jobs have finished writing. Throws EnvironmentError.
  void collect();

  [[nodiscard]] std::size_t resumed() const { return resumed_; }
  [[nodiscard]] std::size_t added() const { return added_; }

private:
  std::filesystem::path stored_, found_, links_;
  std::vector<std::filesystem::path> outliers_;
  std::vector<scenario::Scenario> preempted_;
  std::set<std::string> collected_;
  std::size_t resumed_ = 0, added_ = 0;
};

} // namespace sendcheck::fuzz
