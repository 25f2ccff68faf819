// The libFuzzer jobs of one run: what each is told, and where what it finds goes.
#pragma once

#include "fuzz/campaign/intake.h"
#include "fuzz/campaign/job_process.h"
#include "fuzz/store/corpus.h"

#include <list>

namespace sendcheck::fuzz {

class JobPool {
public:
  JobPool(const CampaignOptions& options, Triage& triage, Intake& intake,
          const WorkingCorpus& corpus, const std::filesystem::path& scratch);

  /// The known defects, and the new ones that are not flaky.
  [[nodiscard]] const std::vector<Signature>& steering() const { return steering_; }
  void steer_from(Signature signature);

  void start_all();
  /// Waits for each job, and starts it again if it died. Returns whether any still runs.
  bool attend_all(std::vector<std::string>& troubles, std::chrono::milliseconds wait);
  /// No job begins another scenario.
  void stop();

  /// Adds the jobs' counts to those that `result` has.
  void add_up(CampaignResult& result) const;
  /// The highest counts that any job has reached.
  CoverageSample coverage();

private:
  void start(JobProcess& job);
  void attend(JobProcess& job, std::vector<std::string>& troubles, std::chrono::milliseconds wait);

  const CampaignOptions& options_;
  const Subject& subject_;
  Intake& intake_;
  const WorkingCorpus& corpus_;
  std::list<JobProcess> jobs_;
  std::vector<Signature> steering_;
  CoverageSample coverage_;
  std::uint64_t launches_ = 0;
  bool is_stopping_ = false;
};

} // namespace sendcheck::fuzz
