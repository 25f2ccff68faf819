// Findings on disk: OUT/findings/SIGNATURE/.
#pragma once

#include "fuzz/campaign/triage.h"

#include <set>

namespace sendcheck::fuzz {

class FindingStore {
public:
  FindingStore(std::filesystem::path out, RuntimeChoice runtime, reference::Profile profile)
      : out_(std::move(out)), runtime_(std::move(runtime)), profile_(std::move(profile)) {}

  /// No scenario is lost: those of `superseded` findings, and one that an earlier run left under
  /// the same signature, are kept in the finding's folder as variants.
  void save(const Finding& finding, const std::vector<Finding>& superseded);

private:
  std::filesystem::path out_;
  RuntimeChoice runtime_;
  reference::Profile profile_;
  std::set<std::filesystem::path> created_; ///< Folders that this run made, and may remove.
};

std::filesystem::path minimal_file(const std::filesystem::path& out, const Finding& finding);

/// One finding's folder: its scenario, summary, reproducer and picture.
void write_evidence(const std::filesystem::path& folder, const Finding& finding,
                    const RuntimeChoice& runtime, const reference::Profile& profile);

/// The finding in plain words, with its scenario.
std::string summarize(const Finding& finding);

} // namespace sendcheck::fuzz
