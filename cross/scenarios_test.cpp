// The runtime against the model, on the corpus and on generated scenarios.

#include "fuzz/adapters/adapters.h"
#include "fuzz/engine/replay.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/engine/schedules.h"
#include "fuzz/generate/mutator.h"
#include "scenario/printer.h"
#include "support/files.h"

#include <gtest/gtest.h>

namespace sendcheck::fuzz {
namespace {

// Emulation is slow, and a hang is reported all the same.
constexpr auto patience = 10 * reporting_patience;

class Emulated : public testing::Test {
protected:
  // Maps the selector arena once, which an emulator would otherwise do slowly in every fork.
  Emulated() { adapter->selector("load"); }

  void replay_folder(const char* name) {
    for (const auto& file : find_scenarios({std::filesystem::path(CORPUS) / name})) {
      if (read_file(file).find("vector256") != std::string::npos) {
        continue; // arm64 has no such registers.
      }
      const Replay result =
          replay(file, load_scenario(file, adapter->profile()), adapter->profile(), isolation);
      EXPECT_TRUE(result.passed()) << result.problems;
    }
  }

  std::unique_ptr<Adapter> adapter = make_builtin_adapter(Library::open(RUNTIME_LIBRARY));
  Isolation isolation{*adapter, patience};
};

class Corpus : public Emulated {};
class Generated : public Emulated {};

TEST_F(Corpus, Cases) {
  replay_folder("cases");
}

TEST_F(Corpus, Regressions) {
  replay_folder("regressions");
}

TEST_F(Corpus, Seeds) {
  replay_folder("seeds");
}

TEST_F(Corpus, ThreadsArePreemptedInsideTheRuntime) {
  const scenario::Scenario scenario =
      load_scenario(CORPUS "/threads/preempted-adds.scn", adapter->profile());
  std::size_t most_places = 0;
  const auto count = [&](const fuzz::Run& run) {
    most_places = std::max(most_places, run.path.size());
  };
  const Verdict verdict = check_schedules(
      isolation, scenario, {every_stop, {}, {}, {.most_runs = 20, .after_run = count}});
  EXPECT_FALSE(verdict.failed()) << describe(scenario, verdict);
  EXPECT_GT(most_places, 2U) << "only the start of each step was a meeting place";
}

TEST_F(Generated, ScenariosAgreeWithTheModel) {
  Random random(1);
  for (int count = 0; count < 200; ++count) {
    const scenario::Scenario scenario = generate(random, adapter->profile());
    const Verdict verdict = check_schedules(isolation, scenario);
    ASSERT_FALSE(verdict.failed()) << print(scenario) << describe(scenario, verdict);
  }
}

} // namespace
} // namespace sendcheck::fuzz
