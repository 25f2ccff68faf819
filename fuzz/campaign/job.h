// What a libFuzzer process does with a scenario. The process may run alone, as any libFuzzer
// target does, or as one job of a campaign, which talks to it through a folder.
#pragma once

#include "fuzz/campaign/steering.h"
#include "fuzz/generate/features.h"
#include "fuzz/isolation.h"

#include <unordered_set>

namespace sendcheck::fuzz {

/// The environment variables by which a campaign directs a job.
constexpr const char* job_folder_variable = "SENDCHECK_JOB_FOLDER";
constexpr const char* runtime_variable = "SENDCHECK_RUNTIME";

struct Tally {
  std::uint64_t inputs = 0;
  std::uint64_t scenarios = 0;
  std::uint64_t failures = 0;
  std::uint64_t first_failure = 0; ///< Which scenario it was, counting from 1.
  Reach reach;

  void note_failure() { first_failure = first_failure == 0 ? scenarios : first_failure; }
};

/// The file `state` in a job's folder. It outlives the job's crashes.
struct JobState {
  Tally tally;
  bool in_scenario;           ///< Still set if the runtime has ended the process.
  SignatureBoard found;       ///< Written by the campaign.
  std::atomic<bool> stopping; ///< Likewise.
};

struct TargetRuntime {
  std::unique_ptr<Adapter> adapter;
  /// A sanitized process is slow to fork, so it leaves minimizing to the campaign.
  bool is_sanitized;
  /// libFuzzer reads these in this process, so a fork must hand them back.
  TargetCounters counters = {};
};

/// Each program built on targets/scenario_hooks.cpp defines this.
TargetRuntime open_target_runtime();

class Job {
public:
  Job(TargetRuntime runtime, std::span<std::uint8_t> counters);

  /// Whether the input is worth keeping. A failure goes to the campaign, or else aborts.
  bool test(std::string_view input);

  /// Each writes at most `output.size()` bytes, and returns how many.
  std::size_t mutate(std::string_view input, std::span<std::uint8_t> output, unsigned seed) const;
  std::size_t cross_over(std::string_view first, std::string_view second,
                         std::span<std::uint8_t> output, unsigned seed) const;

private:
  [[nodiscard]] JobState& state() const { return state_.as<JobState>(); }
  [[nodiscard]] std::vector<Signature> found() const;
  std::size_t emit(scenario::Scenario scenario, std::span<std::uint8_t> output, bool steered) const;
  void hand_in(const scenario::Scenario& failing, const Verdict& verdict);

  TargetRuntime runtime_;
  const reference::Profile& profile_;
  std::span<std::uint8_t> counters_;
  std::filesystem::path folder_; ///< Empty without a campaign.
  SharedMemory state_;
  Isolation isolation_;
  /// Inputs that ended this job before. Without the list, a restart would die on them again.
  std::unordered_set<std::string> fatal_inputs_;
  std::vector<Signature> handed_in_;
  /// How failures looked that minimized to a found defect, though they lacked its traits at first.
  std::vector<Signature> disguises_;
  std::uint64_t spent_on_familiar_ = 0; ///< Executions that minimized what looked already found.
};

} // namespace sendcheck::fuzz
