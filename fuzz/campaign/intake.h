// Takes in the failures of a run. Each ends as a finding, as excused, or as a stated trouble.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/store/finding_store.h"

namespace sendcheck::fuzz {

class Intake {
public:
  /// Findings, troubles and the scenarios that are settled here go to `result`.
  Intake(Triage& triage, const std::filesystem::path& out, CampaignResult& result);

  /// Told of each finding that is not flaky, for the search to steer by.
  std::function<void(const Finding&)> on_finding;

  /// A minimized scenario with its record, which the job has counted.
  void take_finding(const std::string& input);
  /// An input on which a job died. `fault` is the word for that in its `log`.
  void take_artifact(const std::string& input, const std::string& fault, const std::string& log);
  /// A scenario of the campaign's own, with its examination.
  void take_examined(Examination examination);
  /// A scenario that has not been run yet.
  void take_scenario(const scenario::Scenario& scenario);
  /// A stored scenario that libFuzzer would cut short, or a job pass over.
  void take_stored(const std::filesystem::path& file, bool is_over, bool allows_threads);
  /// The inputs that a killed run left. One that does not fail here stays where it is.
  void take_untriaged(const std::function<bool()>& is_over);
  /// Keeps an input for the next run, and says so.
  void put_off(const std::string& input);

  /// A write that fails ends the run, which still reports what it found.
  void store(const std::function<void()>& write);
  [[nodiscard]] bool cannot_store() const { return cannot_store_; }

  /// Of the scenarios that no job has settled.
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const std::vector<std::uint64_t>& excused() const { return excused_; }
  /// The forms of all findings but the flaky ones.
  [[nodiscard]] const Record& found() const { return found_; }

private:
  [[nodiscard]] std::optional<scenario::Scenario> read(const std::string& input) const;
  void settle(Triaged triaged);
  void keep(Finding finding);
  void keep_unconfirmed(scenario::Scenario scenario, const std::string& fault,
                        const std::string& log);
  void release(const std::string& input);

  Triage& triage_;
  FindingStore store_;
  CampaignResult& result_;
  Account account_;
  std::vector<std::uint64_t> excused_;
  Record found_;
  bool cannot_store_ = false;
};

} // namespace sendcheck::fuzz
