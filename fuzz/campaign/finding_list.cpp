#include "fuzz/campaign/finding_list.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace {

// A flaky finding is weak evidence, and never stands in for one that always fails.
bool stands_for(const Finding& one, const Finding& other) {
  if (one.signature == other.signature) {
    return std::pair(one.flaky, count_steps(one.minimal)) <=
           std::pair(other.flaky, count_steps(other.minimal));
  }
  return one.signature.covers(other.signature) && (!one.flaky || other.flaky);
}

} // namespace

FindingList::Change FindingList::add(const Finding& finding) {
  if (std::any_of(findings_.begin(), findings_.end(),
                  [&](const Finding& earlier) { return stands_for(earlier, finding); })) {
    return {};
  }
  const auto superseded =
      std::partition(findings_.begin(), findings_.end(),
                     [&](const Finding& earlier) { return !stands_for(finding, earlier); });
  Change change{true, {superseded, findings_.end()}};
  findings_.erase(superseded, findings_.end());
  findings_.push_back(finding);
  std::sort(findings_.begin(), findings_.end(), [](const Finding& left, const Finding& right) {
    return left.signature.text() < right.signature.text();
  });
  return change;
}

} // namespace sendcheck::fuzz
