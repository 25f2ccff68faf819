// The findings of one run, kept to one per defect as far as their forms can tell.
#pragma once

#include "fuzz/findings/finding.h"

namespace sendcheck::fuzz {

class FindingList {
public:
  /// No finding will get this name, since its folder holds a known entry.
  void reserve(std::string name) { reserved_.insert(std::move(name)); }

  /// The earlier finding of which this is one more form, if any. It then has that form too.
  const Finding* merge(const Finding& finding);

  struct Added {
    const Finding& finding;
    /// Earlier findings that turned out to be roundabout ways to it. It has their forms.
    std::vector<Finding> superseded;
  };
  Added add(Finding finding);

  /// Sorted by name.
  [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

private:
  std::vector<Finding> findings_;
  std::set<std::string> reserved_;
};

} // namespace sendcheck::fuzz
