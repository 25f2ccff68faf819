// The findings of one run, kept to one per defect.
#pragma once

#include "fuzz/campaign/triage.h"

namespace sendcheck::fuzz {

class FindingList {
public:
  struct Change {
    bool kept = false;
    /// Earlier findings that turned out to be roundabout ways to the new one.
    std::vector<Finding> superseded = {};
  };

  Change add(const Finding& finding);

  /// Sorted by signature. No signature in the list covers another.
  [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

private:
  std::vector<Finding> findings_;
};

} // namespace sendcheck::fuzz
