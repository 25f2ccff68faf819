// Threads that are preempted where they meet, and the steps that make classes in a block.
#include "cli/tests/planted.h"

namespace sendcheck::cli {
namespace {

const std::string corpus = BUILD_DIR "/share/sendcheck/corpus/threads/";

class Preemption : public PlantedTest {
protected:
  [[nodiscard]] Result replay(const std::string& text,
                              const std::string& runtime = "builtin") const {
    return sendcheck({"replay", file("a.scn", text), "--runtime", runtime});
  }

  std::string threaded_plugin(const std::string& from, const std::string& to,
                              std::vector<std::string> flags = {}) {
    return build(C_COMPILER, std::move(flags), {"tiny_threads.c", from, to});
  }
};

TEST_F(Preemption, ABadPrefixIsRefused) {
  const auto with = [&](const std::string& prefix) {
    return replay("class A\nthread 1 " + prefix + ": send A -m\n");
  };
  EXPECT_TRUE(ends(with("preempt 0"), 2, "from 1 to 100000"));
  EXPECT_TRUE(ends(with("preempt 2 2"), 2, "in rising order"));
  EXPECT_TRUE(ends(with("preempt 1 2 3 4"), 2, "at most three"));
  EXPECT_TRUE(ends(with("PREEMPT Near 1 \t3"), 0, "1 passed"));
  EXPECT_TRUE(ends(with("preempt 1: send A -m\nthread 2 stop 1"), 2, "but not both"));
}

TEST_F(Preemption, AWrittenScheduleIsFollowed) {
  const std::string rest = ": send A -m => g\nthread 2: replace A -m=g\n";
  EXPECT_TRUE(ends(replay("class A -m=f\nthread 1 preempt 1" + rest), 0, "1 passed"));
  EXPECT_TRUE(
      ends(replay("class A -m=f\nthread 1 preempt 9999" + rest), 1, "the expectation is not met"));
}

TEST_F(Preemption, ItSaysWhetherAllSchedulesRan) {
  EXPECT_TRUE(ends(
      replay("class A -m=f\nsend A -m\nthread 1 preempt any: send A -m\nthread 2: send A -m\n"), 0,
      "schedules: all with up to 3 preemptions\n"));
}

TEST_F(Preemption, AStepWithNothingToStopClaimsNoSchedules) {
  const Result result = replay("class A\nthread 1 stop any: selectors 0\nthread 2: send A -m\n");
  EXPECT_TRUE(ends(result, 0, "1 passed"));
  EXPECT_FALSE(has(result.output, "explored"));
}

TEST_F(Preemption, ANewClassBelongsToItsThreadUntilTheBlockEnds) {
  const std::string start = "class A -m=f\nthread 1 preempt 2: allocate B : A\n";
  EXPECT_TRUE(ends(
      replay(start + "thread 2: selectors 300\nthread 1: register B\nthread 1: send B -m => f\n"
                     "send B -m => f\nthread 1: send B -m\nthread 2: add B -m=g\n"),
      0, "1 passed"));
  EXPECT_TRUE(ends(replay(start + "thread 1: register B\nthread 2: send B -m\n"), 2,
                   "only the thread that makes"));
  EXPECT_TRUE(ends(replay(start + "thread 1: send B -m\n"), 2, "before any other use"));
  EXPECT_TRUE(ends(replay("class A\nthread 1: class A\n"), 2, "a name that is free"));
}

TEST_F(Preemption, TwoPreemptionsAreFoundKeptAndDrawn) {
  for (const auto& [fault, scenario] :
       {std::pair("race-add-overlooks-unfinished-add", "preempted-adds.scn"),
        {"race-initialize-rechecks-only-the-end", "preempted-first-messages.scn"}}) {
    const std::string folder = path(fault);
    ASSERT_EQ(
        sendcheck({"minimize", corpus + scenario, "--runtime", mutant(fault), "--evidence", folder})
            .exit_code,
        0);
    const std::string minimal = read_file(folder + "/minimal.scn");
    EXPECT_TRUE(has(minimal, "thread 1 preempt near ") && has(minimal, "thread 2 preempt near "))
        << minimal;
    std::string exact = minimal;
    for (std::size_t place = 0; (place = exact.find("near ")) != std::string::npos;) {
      exact.erase(place, 5);
    }
    for (int repeat = 0; repeat < 10; ++repeat) {
      EXPECT_EQ(replay(exact, mutant(fault)).exit_code, 1);
    }
    EXPECT_EQ(replay(exact).exit_code, 0);
  }
  EXPECT_TRUE(
      has(read_file(path("race-add-overlooks-unfinished-add/timeline.txt")), " | thread 2\n"));
}

TEST_F(Preemption, ADeadlockIsShownAsItsCycle) {
  const Result result = sendcheck({"replay", corpus + "preempted-load-against-add.scn", "--runtime",
                                   mutant("race-add-locks-in-the-wrong-order")});
  EXPECT_TRUE(ends(result, 1,
                   "    thread 1 awaits lock 1, which thread 2 holds\n"
                   "    thread 2 awaits lock 2, which thread 1 holds\n"));
  EXPECT_TRUE(has(result.output, "backtrace of thread 2:"));
}

TEST_F(Preemption, ALockThatIsKeptIsAFindingThoughNoOneWaitsForIt) {
  const std::string runtime =
      threaded_plugin("RETURN_LOCKED(int, responds(holder, selector));",
                      "pthread_mutex_lock(&lock); return responds(holder, selector);");
  EXPECT_TRUE(
      ends(replay("class A\nthread 1 preempt 9999: send A -m\nthread 2: responds A -m\n", runtime),
           1, "`responds A -m` ends with a lock still held"));
}

TEST_F(Preemption, AScheduleSurvivesARebuild) {
  const std::string from = "RETURN_LOCKED(int, add_method(holder, selector, imp));";
  const std::string to = "return add_method(holder, selector, imp);";
  // The second place is the allocation between the search and the store.
  const std::string scenario = "class A\nthread 1 preempt 2: add A -m=f\nthread 2: add A -m=g\n";
  for (const char* level : {"-O0", "-O2"}) {
    EXPECT_TRUE(ends(replay(scenario, threaded_plugin(from, to, {level})), 1,
                     "before it allocates or frees"));
  }
}

TEST_F(Preemption, AnInstrumentedLibraryIsPreemptedAtItsAccesses) {
  const std::string from = "RETURN_LOCKED(sendcheck_imp, replace_method(holder, selector, imp));";
  const std::string to = "return replace_method(holder, selector, imp);";
  const std::string scenario =
      "class A -m=f\nthread 1 preempt any: replace A -m=g\nthread 2: replace A -m=h\n";
  EXPECT_EQ(replay(scenario, threaded_plugin(from, to)).exit_code, 0);
  EXPECT_TRUE(
      ends(replay(scenario,
                  threaded_plugin(from, to, {"-fsanitize-coverage=func,trace-loads,trace-stores"})),
           1, "before it reads or writes"));
}

TEST_F(Preemption, ASearchKeepsScenariosAndResumesFromThem) {
  const std::vector<std::string> command{"fuzz",      "--runtime", threaded_plugin("", ""),
                                         "--threads", "only",      "--runs",
                                         "12",        "--seed",    "1",
                                         "--out",     path("out")};
  ASSERT_TRUE(ends(sendcheck(command), 0, "preempt: "));
  const auto kept = files_in(path("out/corpus"));
  ASSERT_FALSE(kept.empty());
  EXPECT_TRUE(has(read_file(kept.front()), "preempt any"));
  EXPECT_TRUE(ends(sendcheck(command), 0, std::to_string(kept.size()) + " inputs resumed"));
}

} // namespace
} // namespace sendcheck::cli
