// A rewound process and a skipped stop must change no verdict.
#include "fuzz/engine/isolation.h"

#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/decode/decoder.h"
#include "fuzz/engine/schedules.h"
#include "fuzz/engine/stop_cover.h"
#include "fuzz/generate/mutator.h"
#include "scenario/packing.h"
#include "scenario/parser.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

#include <set>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

TEST(Packing, KeepsEveryKindOfStep) {
  Random random(1);
  for (std::size_t count = 0; count < 900; ++count) {
    const Scenario scenario = generate(
        random, {}, std::array{Threads::one, Threads::scheduled, Threads::preempted}[count % 3]);
    ASSERT_EQ(Unpacker(Packer()(scenario).bytes()).take<Scenario>(), scenario) << print(scenario);
  }
}

// GCC's runtime cannot forget a class, so any trace of an earlier scenario would show.
TEST(Isolation, ARewoundProcessGivesWhatAForkGives) {
  const auto adapter = RuntimeChoice{"gcc"}.open();
  Isolation rewinding(*adapter, first_patience), forking(*adapter, searching_patience);
  Random random(1);
  std::size_t compared = 0;
  for (int count = 0; count < 300; ++count) {
    const Scenario scenario = generate(random, adapter->profile());
    const reference::Prediction prediction = reference::predict(scenario, adapter->profile());
    const fuzz::Run forked = forking.run_once(scenario, prediction, {.process = Process::fork});
    if (!judge(scenario, adapter->profile(), prediction, forked).failed()) {
      const fuzz::Run rewound =
          rewinding.run_once(scenario, prediction, {.least_patience = searching_patience});
      ASSERT_EQ(rewound.trace, forked.trace) << print(scenario);
      ++compared;
    }
  }
  EXPECT_GT(compared, 100U);
  EXPECT_LT(rewinding.processes(), compared / 10);
}

struct Explored {
  std::set<std::string> histories;
  std::size_t runs = 0;
};

Explored explore(const RuntimeChoice& runtime, const std::string& text, bool skips) {
  use_decoder();
  decode_accesses = skips ? decode_accesses : nullptr;
  const auto adapter = runtime.open();
  Isolation isolation(*adapter, searching_patience);
  Explored explored;
  isolation.after_run = [&](const fuzz::Run& run) {
    explored.histories.insert(history_of(run));
    ++explored.runs;
  };
  check_schedules(isolation, parse_or_empty(text),
                  {every_stop_coarse_first, {}, [](const Verdict&) { return true; }});
  return explored;
}

TEST(StopCover, TheStopsThatRunGiveEveryHistoryThatAllWould) {
  if (!can_single_step) {
    GTEST_SKIP();
  }
  const auto mutant = [](const std::string& name) {
    return RuntimeChoice{"builtin", BUILD_DIR "/mutants/race-" + name + ".so"};
  };
  const std::string first_message =
      "class A +initialize=i -m=f\nthread 1 stop any: send A -m\nthread 2: send A -m\n";
  const std::string fill = "class A -m=f -n=g\nsend A -n\nthread 1 stop any: send A -m\n"
                           "thread 2: send A -m\nthread 2: send A -n\n";
  for (const auto& [runtime, text] : {std::pair(RuntimeChoice{"gcc"}, first_message),
                                      {mutant("cache-fills-during-initialize"), first_message},
                                      {mutant("table-is-published-before-contents"), first_message},
                                      {mutant("selector-is-stored-before-slot"), fill}}) {
    const Explored all = explore(runtime, text, false), some = explore(runtime, text, true);
    EXPECT_GT(all.histories.size(), 2U) << runtime.text();
    EXPECT_TRUE(some.histories == all.histories) << runtime.text();
    EXPECT_LT(2 * some.runs, all.runs) << runtime.text();
  }
}

TEST(StopCover, AStopIsSkippedOnlyUpToAnAccessThatMeetsTheOthers) {
  using Kind = Access::Kind;
  constexpr std::uint32_t stops = 400;
  fuzz::Run whole{.trace = {}, .path = std::vector<std::uint32_t>(stops), .snapshot = 1};
  for (std::uint32_t stop = 1; stop <= stops; ++stop) {
    whole.accesses.push_back(
        {stop % 2 == 0 ? Kind::read : Kind::write, stop, 8UL * stop, 8UL * stop + 8});
  }
  const auto first_left = [&](const Access& rival, std::uint64_t snapshot = 1) {
    StopCover cover(whole);
    cover.note({1, true}, {.trace = {}, .accesses = {rival}, .snapshot = snapshot});
    std::uint32_t stop = 1;
    while (stop <= stops && !cover.next_for(stop)) {
      ++stop;
    }
    return stop;
  };
  EXPECT_EQ(first_left({Kind::read, 0, 8UL * 100, 8UL * 100 + 8}), stops + 1);
  EXPECT_EQ(first_left({Kind::write, 0, 8UL * 100 + 7, 8UL * 100 + 8}), 101U);
  EXPECT_EQ(first_left({Kind::read, 0, 8UL * 100, 8UL * 100 + 9}), 102U);
  EXPECT_EQ(first_left({Kind::unknown}), 2U);
  EXPECT_EQ(first_left({Kind::read, 0, 0, 1}, 2), 2U);
}

} // namespace
} // namespace sendcheck::fuzz
