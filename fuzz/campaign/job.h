// What a libFuzzer process does with a scenario. The process may run alone, as any libFuzzer
// target does, or as one job of a campaign, which talks to it through a folder.
#pragma once

#include "fuzz/adapter.h"
#include "fuzz/generate/features.h"
#include "support/shared_memory.h"

#include <unordered_set>

namespace sendcheck::fuzz {

/// The environment variables by which a campaign directs a job.
constexpr const char* job_folder_variable = "SENDCHECK_JOB_FOLDER";
constexpr const char* runtime_variable = "SENDCHECK_RUNTIME";

/// The file `tally` in a job's folder. It outlives the job's crashes.
struct Tally {
  std::uint64_t inputs = 0;
  std::uint64_t scenarios = 0;
  Reach reach;
};

class Job {
public:
  Job(std::unique_ptr<Adapter> adapter, std::span<std::uint8_t> counters);

  /// Whether the input is worth keeping. Aborts if the runtime departs from the model.
  bool test(std::string_view input);

  /// Each writes at most `output.size()` bytes, and returns how many.
  std::size_t mutate(std::string_view input, std::span<std::uint8_t> output, unsigned seed) const;
  std::size_t cross_over(std::string_view first, std::string_view second,
                         std::span<std::uint8_t> output, unsigned seed) const;

private:
  std::unique_ptr<Adapter> adapter_;
  std::span<std::uint8_t> counters_;
  SharedMemory tally_;
  /// Inputs that ended this job before. Without the list, a restart would die on them again.
  std::unordered_set<std::string> fatal_inputs_;
};

/// The runtime under test. Each program built on targets/scenario_hooks.cpp defines it.
std::unique_ptr<Adapter> open_target_runtime();

} // namespace sendcheck::fuzz
