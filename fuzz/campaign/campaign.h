// A fuzz run: libFuzzer jobs, restarted when they die, and the triage of what killed them.
#pragma once

#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/race_search.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/job/job_state.h"
#include "fuzz/store/evidence.h"
#include "fuzz/store/finding_list.h"

#include <map>

namespace sendcheck::fuzz {

/// How much of a run goes to concurrent scenarios. `free` is `only`, without stops.
enum class ThreadShare : std::uint8_t { none, some, only, free };

struct CampaignOptions {
  std::optional<std::chrono::seconds> time;
  std::optional<std::uint64_t> runs;
  std::uint32_t seed = 1;
  unsigned jobs = 1;
  std::filesystem::path out;    ///< Findings go below it.
  std::filesystem::path corpus; ///< Read at the start, and added to.
  bool use_seeds = true;
  bool stop_at_first = false; ///< End with the first finding that is not known.
  ThreadShare threads = ThreadShare::none;
};

struct CampaignResult {
  Tally tally;                        ///< Its account is of all scenarios, whoever ran them.
  std::vector<std::uint64_t> excused; ///< By each known entry.
  std::uint64_t scenarios = 0;        ///< Those of the jobs, which `runs` counts.
  std::uint64_t runs_left = 0;        ///< If the run ended before it had done `runs`.
  std::uint64_t inputs_refused = 0;   ///< They are no scenario, and were not run.
  RaceTally races;
  double seconds = 0;
  bool interrupted = false;
  FindingList findings;                               ///< Those that are not known.
  std::map<std::string, evidence::Evidence> evidence; ///< Of those that were saved, by name.
  std::vector<CoverageSample> coverage;
  std::size_t inputs_resumed = 0, inputs_added = 0; ///< From and to the corpus.
  std::vector<std::string> troubles;                ///< What kept the run from being a clean pass.
  std::vector<std::string> notices;
};

/// `progress` is called a few times a second with the result so far.
CampaignResult run_campaign(const CampaignOptions& options, Triage& triage,
                            const std::function<void(const CampaignResult&)>& progress);

/// Writes OUT/report.json.
void write_report(const CampaignOptions& options, const Triage& triage,
                  const CampaignResult& result);

} // namespace sendcheck::fuzz
