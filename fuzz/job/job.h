// What a libFuzzer process does with a scenario. The process may run alone, as any libFuzzer
// target does, or as one job of a campaign, which talks to it through a folder.
#pragma once

#include "fuzz/job/job_state.h"
#include "fuzz/job/parsed_inputs.h"

#include <unordered_set>

namespace sendcheck::fuzz {

struct TargetRuntime {
  std::unique_ptr<Adapter> adapter;
  /// A sanitized process is slow to fork, so it leaves minimizing to the campaign.
  bool is_sanitized;
  /// libFuzzer reads these in this process, so a fork must hand them back.
  TargetCounters counters = {};
  std::unique_ptr<CodeMap> code = {};
  /// Even if it can be reset: only a fork takes a sanitizer's report, or saves line counts.
  bool needs_forks = false;
  /// For a job that runs alone and excuses what is known. Gives the defects to steer away from.
  std::function<std::vector<Signature>(Bench&, Recognizer&)> load_known = {};

  [[nodiscard]] bool can_run_in_process() const { return adapter->can_reset() && !needs_forks; }
};

/// Each program built on targets/scenario_hooks.cpp defines this.
TargetRuntime open_target_runtime();

class Job {
public:
  Job(TargetRuntime runtime, std::span<std::uint8_t> counters);

  /// Whether the input is worth keeping. A failure goes to the campaign, or else aborts.
  bool test(std::string_view input);

  /// Each writes at most `output.size()` bytes, and returns how many.
  std::size_t mutate(std::string_view input, std::span<std::uint8_t> output, unsigned seed);
  std::size_t cross_over(std::string_view first, std::string_view second,
                         std::span<std::uint8_t> output, unsigned seed);

private:
  [[nodiscard]] JobState& state() const { return state_.as<JobState>(); }
  [[nodiscard]] std::vector<Signature> found() const;
  std::size_t emit(scenario::Scenario scenario, std::span<std::uint8_t> output, bool steered);
  void read_listed();
  bool passes_here(const scenario::Scenario& scenario, const reference::Prediction& prediction,
                   std::string_view input);
  Examination examine(const scenario::Scenario& scenario, const reference::Prediction& prediction,
                      bool has_failed_here);
  [[noreturn]] void fail(const Failure& minimal);
  void hand_in(const std::string& text) const;
  void refuse();

  TargetRuntime runtime_;
  const reference::Profile& profile_;
  std::span<std::uint8_t> counters_;
  std::filesystem::path folder_; ///< Empty without a campaign.
  SharedMemory state_;
  std::optional<SharedMemory> excused_;
  Bench bench_;
  Examiner examiner_;
  ParsedInputs inputs_;
  std::size_t refused_in_a_row_ = 0;
  /// Inputs that ended this job before. Without the list, a restart would die on them again.
  std::unordered_set<std::string> fatal_inputs_;
  std::vector<Signature> handed_in_;
};

} // namespace sendcheck::fuzz
