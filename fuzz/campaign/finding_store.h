// Findings on disk: OUT/findings/SIGNATURE/.
#pragma once

#include "fuzz/campaign/triage.h"

#include <set>

namespace sendcheck::fuzz {

class FindingStore {
public:
  FindingStore(std::filesystem::path out, RuntimeChoice runtime)
      : out_(std::move(out)), runtime_(std::move(runtime)) {}

  /// A different scenario that an earlier run left under the signature is kept beside it.
  void save(const Finding& finding);

private:
  std::filesystem::path out_;
  RuntimeChoice runtime_;
  std::set<std::string> saved_;
};

std::filesystem::path minimal_file(const std::filesystem::path& out, const Finding& finding);

/// The finding in plain words, with its scenario.
std::string summarize(const Finding& finding);

} // namespace sendcheck::fuzz
