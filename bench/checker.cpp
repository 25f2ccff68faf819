#include "bench/workloads.h"

#include "fuzz/campaign/campaign.h"
#include "fuzz/engine/replay.h"
#include "fuzz/generate/mutator.h"
#include "support/files.h"

namespace sendcheck::bench {
namespace {

using namespace sendcheck::fuzz;

constexpr std::size_t scenario_count = 1'000;

/// The time to predict, run and judge a generated scenario that passes. `check` does the last two.
template <class Check>
double per_scenario(const Adapter& adapter, Check check) {
  Random random(1);
  double total = 0;
  for (std::size_t counted = 0; counted < scenario_count;) {
    const scenario::Scenario scenario = generate(random, adapter.profile());
    bool passed = false;
    const double time = nanoseconds([&] {
      passed = !check(scenario, reference::predict(scenario, adapter.profile())).failed();
    });
    require(passed || !adapter.can_reset());
    if (passed) {
      total += time;
      ++counted;
    }
  }
  return total / scenario_count / 1000;
}

double in_process() {
  const auto adapter = RuntimeChoice{}.open();
  require(std::freopen("/dev/null", "w", stderr) != nullptr); // The runtime logs refused disposals.
  return per_scenario(*adapter, [&](const auto& scenario, const auto& prediction) {
    return check_in_process(scenario, prediction, *adapter);
  });
}

double isolated(const RuntimeChoice& runtime, Process process) {
  const auto adapter = runtime.open();
  Isolation isolation(*adapter, first_patience);
  return per_scenario(*adapter, [&](const auto& scenario, const auto& prediction) {
    return judge(scenario, adapter->profile(), prediction,
                 isolation.run_once(scenario, prediction, {.process = process}));
  });
}

double fuzzing(unsigned jobs) {
  const TemporaryFolder folder;
  const CampaignOptions options{.time = std::chrono::seconds(10),
                                .runs = {},
                                .jobs = jobs,
                                .out = folder.path(),
                                .corpus = folder.path() / "corpus"};
  Triage triage(Subject{});
  const CampaignResult result = run_campaign(options, triage, [](const CampaignResult&) {});
  require(result.findings.all().empty() && result.troubles.empty());
  return result.seconds * 1e6 / static_cast<double>(result.scenarios);
}

} // namespace

Rows checker_rows() {
  return {{"checker: this runtime",
           "us each",
           {"rewound", [] { return isolated({}, Process::rewound); }},
           {{"forked", [] { return isolated({}, Process::fork); }}},
           Contender{"in process", in_process}},
          {"checker: GCC's runtime",
           "us each",
           {"rewound", [] { return isolated({"gcc"}, Process::rewound); }},
           {{"forked", [] { return isolated({"gcc"}, Process::fork); }}}},
          {"checker: jobs",
           "us each",
           {"one job", [] { return fuzzing(1); }},
           {{"two jobs", [] { return fuzzing(2); }}}}};
}

} // namespace sendcheck::bench
