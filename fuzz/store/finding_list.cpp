#include "fuzz/store/finding_list.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace {

// A flaky finding is weak evidence, and never stands in for one that always fails.
bool stands_for(const Finding& one, const Finding& other) {
  if (!are_akin(one.form().departure, other.form().departure)) {
    return !one.flaky && std::ranges::count(one.record.forms, other.form()) != 0;
  }
  if (one.signature() == other.signature()) {
    return std::pair(one.flaky, count_steps(one.minimal)) <=
           std::pair(other.flaky, count_steps(other.minimal));
  }
  // The simpler defect would strike in the other's scenario in any case.
  return one.signature().covers(other.signature()) && (!one.flaky || other.flaky) &&
         one.form().is_resembled_by(other.form().departure, nullptr);
}

void absorb(Finding& one, const Finding& other) {
  bool has_new_form = false;
  for (const Form& form : other.record.forms) {
    has_new_form = one.record.add(form) || has_new_form;
  }
  if (has_new_form) {
    one.variants.push_back(other.minimal);
    one.variants.insert(one.variants.end(), other.variants.begin(), other.variants.end());
  }
}

} // namespace

const Finding* FindingList::merge(const Finding& finding) {
  const auto earlier =
      std::ranges::find_if(findings_, [&](const Finding& any) { return stands_for(any, finding); });
  if (earlier == findings_.end()) {
    return nullptr;
  }
  absorb(*earlier, finding);
  return &*earlier;
}

FindingList::Added FindingList::add(Finding finding) {
  const auto is_superseded = [&](const Finding& earlier) { return stands_for(finding, earlier); };
  std::vector<Finding> superseded;
  std::ranges::copy_if(findings_, std::back_inserter(superseded), is_superseded);
  std::erase_if(findings_, is_superseded);
  for (const Finding& earlier : superseded) {
    absorb(finding, earlier);
  }

  const std::string signature = finding.signature().text();
  const auto is_taken = [&](const std::string& name) {
    return reserved_.contains(name) || std::ranges::count(findings_, name, &Finding::name) != 0;
  };
  finding.name = signature;
  for (unsigned copy = 2; is_taken(finding.name); ++copy) {
    finding.name = signature + '-' + std::to_string(copy);
  }
  const auto place = std::ranges::upper_bound(findings_, finding.name, {}, &Finding::name);
  return {*findings_.insert(place, std::move(finding)), std::move(superseded)};
}

} // namespace sendcheck::fuzz
