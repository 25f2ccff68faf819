#include "bench/workloads.h"

#include "fuzz/campaign/campaign.h"
#include "fuzz/engine/replay.h"
#include "fuzz/generate/mutator.h"
#include "support/files.h"

#include <sys/wait.h>
#include <unistd.h>

namespace sendcheck::bench {
namespace {

using namespace sendcheck::fuzz;

constexpr std::size_t scenario_count = 1'000;

/// The time to predict, run and judge a generated scenario. `check` does the last two.
template <class Check>
double per_scenario(const Adapter& adapter, Check check, bool passing_only = false) {
  Random random(1);
  double total = 0;
  for (std::size_t counted = 0; counted < scenario_count;) {
    const scenario::Scenario scenario = generate(random, adapter.profile());
    bool passed = false;
    const double time = nanoseconds([&] {
      passed = !check(scenario, reference::predict(scenario, adapter.profile())).failed();
    });
    require(passed || !adapter.can_reset());
    if (passed || !passing_only) {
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

double forked(const RuntimeChoice& runtime, bool passing_only = false) {
  const auto adapter = runtime.open();
  Isolation isolation(*adapter, searching_patience);
  const auto check = [&](const auto& scenario, const auto& prediction) {
    return judge(scenario, adapter->profile(), prediction,
                 isolation.run_once(scenario, prediction, {}));
  };
  return per_scenario(*adapter, check, passing_only);
}

double bare_fork() {
  return nanoseconds([] {
           for (std::size_t round = 0; round < scenario_count; ++round) {
             const pid_t child = fork();
             if (child == 0) {
               _exit(0);
             }
             require(waitpid(child, nullptr, 0) == child);
           }
         }) /
         scenario_count / 1000;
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
  return {{"checker: a fork per scenario",
           "us each",
           {"forked", [] { return forked({}); }},
           {{"in process", in_process}}},
          {"checker: GCC's runtime",
           "us each",
           {"forked", [] { return forked({"gcc"}); }},
           {{"bare fork", bare_fork}}},
          {"checker: GCC's runtime, passing scenarios",
           "us each",
           {"forked", [] { return forked({"gcc"}, true); }},
           {{"bare fork", bare_fork}}},
          {"checker: jobs",
           "us each",
           {"one job", [] { return fuzzing(1); }},
           {{"two jobs", [] { return fuzzing(2); }}}}};
}

} // namespace sendcheck::bench
