// Concurrent blocks: the language, the oracle, schedules, ThreadSanitizer and the soak.
#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {

const std::string corpus = BUILD_DIR "/share/sendcheck/corpus/threads/";
const std::string tool = BUILD_DIR "/bin/sendcheck";
const std::string soak = BUILD_DIR "/bin/sendcheck-soak";
const std::string with_tsan = BUILD_DIR "/tsan/with-tsan";
const std::string tsan_runtime = BUILD_DIR "/tsan/tsan-runtime.so";
const std::string tsan_racy = BUILD_DIR "/tsan/tsan-racy.so";

class Threads : public ToolTest {
protected:
  [[nodiscard]] Result replay(const std::string& text) const {
    return sendcheck({"replay", file("a.scn", text)});
  }

  [[nodiscard]] Result replay_race(const std::string& name, const std::string& scenario) const {
    return sendcheck({"replay", "--runtime", mutant("race-" + name), corpus + scenario + ".scn"});
  }
};

TEST_F(Threads, ABadPrefixIsRefused) {
  EXPECT_TRUE(ends(replay("class A\nthread 0: send A -m\n"), 2, ":2:8: a thread's number must be"));
  EXPECT_TRUE(ends(replay("class A\nthread 1 send A -m\n"), 2, "expected ':'"));
  EXPECT_TRUE(ends(replay("class A\nthread 1 stop 0: send A -m\n"), 2, "from 1 to 100000"));
  EXPECT_TRUE(ends(replay("imp f { thread 1: send A -m }\nclass A\n"), 2, "inside a body"));
  EXPECT_TRUE(ends(replay("class A\nthread 1 stop any: send A -m\nthread 2 stop any: flush A\n"), 2,
                   "only one step"));
}

TEST_F(Threads, AStepThatSomeScheduleLeavesUndefinedIsRefused) {
  EXPECT_TRUE(ends(replay("allocate A\nthread 1: send A -m\nthread 2: dispose A\n"), 2,
                   "'dispose' must come before the first concurrent block"));
  EXPECT_TRUE(ends(replay("class R\nclass A : R\nclass B : R\nthread 1: reparent A : B\n"
                          "thread 1: reparent A : R\nthread 2: reparent B : A\n"),
                   2, "could make a superclass cycle"));
  // As written, g is replaced before it runs.
  EXPECT_TRUE(ends(replay("imp g { allocate B }\nclass A -m=g\nthread 1: replace A -m=f\n"
                          "thread 2: send A -m\n"),
                   2, ":1:9: 'allocate' cannot stand in a body"));
}

TEST_F(Threads, ExpectationsHoldInABlock) {
  const std::string start = "class A -m=f\nTHREAD 1 Stop 1 : send A -m => g\nthread 2: ";
  EXPECT_TRUE(ends(replay(start + "replace A -m=g\nthread 2: add A -m=h => no\n"), 0, "1 passed"));
  EXPECT_TRUE(ends(replay(start + "flush A\n"), 1, "the expectation is not met"));
}

TEST_F(Threads, OnlyTheDeadlockOfRule18IsAllowed) {
  bool has_deadlocked = false;
  for (int stop = 50; stop < 1000 && !has_deadlocked; stop += 50) {
    const Result result =
        sendcheck({"replay", "--explain",
                   file("a.scn", "imp f { send B -m }\nimp g { send A -m }\nclass A +initialize=f\n"
                                 "class B +initialize=g\nresponds A -m\nthread 1 stop " +
                                     std::to_string(stop) + ": send A -m\nthread 2: send B -m\n")});
    EXPECT_TRUE(ends(result, 0, "This is what one run did"));
    has_deadlocked = result.output.find("waits for ever") != std::string::npos;
  }
  EXPECT_TRUE(has_deadlocked);
  EXPECT_TRUE(ends(replay_race("initialize-wakes-one-waiter", "first-messages"), 1,
                   "rule 18 does not explain it"));
}

TEST_F(Threads, TheLinkedInRuntimeIsNotStopped) {
  const std::string scenario = file("a.scn", "class A\nthread 1 stop any: add A -m=f\n"
                                             "thread 2: add A -m=g\n");
  EXPECT_TRUE(ends(run({BUILD_DIR "/libexec/sendcheck/fuzz-dispatch", "-timeout=20", scenario}), 0,
                   "Executed"));
}

TEST_F(Threads, TheCorpusCatchesEachRace) {
  EXPECT_TRUE(ends(replay_race("table-is-published-before-contents", "growth-against-senders"), 1,
                   "SIGSEGV"));
  EXPECT_TRUE(
      ends(replay_race("selector-is-stored-before-slot", "fill-against-override"), 1, "SIGSEGV"));
  EXPECT_TRUE(ends(replay_race("lookup-unlocks-before-store", "fill-against-override"), 1,
                   "runs f, but at no moment was that right: only g"));
  EXPECT_TRUE(ends(replay_race("imp-changes-under-stale-send", "override-then-swizzle"), 1,
                   "runs h, but at no moment was that right: only f or g"));
  EXPECT_TRUE(ends(replay_race("add-takes-no-lock", "racing-adds"), 1, "departs from the model"));
  EXPECT_TRUE(
      ends(replay_race("initialize-is-claimed-late", "first-messages"), 1, "runs a second time"));
  for (const char* name : {"initialize-does-not-wait", "cache-fills-during-initialize"}) {
    EXPECT_TRUE(ends(replay_race(name, "first-messages"), 1, "a message gets through"));
  }
}

TEST_F(Threads, AFindingKeepsItsScheduleAndReplays) {
  const std::string runtime = mutant("race-initialize-does-not-wait");
  ASSERT_TRUE(ends(sendcheck({"fuzz", "--runtime", runtime, "--threads", "only", "--runs", "300",
                              "--seed", "1", "--stop-at-first", "--out", path("out")}),
                   1, "-threads"));
  const std::filesystem::path minimal = findings(path("out")).at(0);
  EXPECT_NE(read_file(minimal).find(" near "), std::string::npos);
  EXPECT_LE(lines(read_file(minimal)), 6) << read_file(minimal);
  EXPECT_NE(
      read_file(minimal.parent_path() / "summary.txt").find("This order of events is the defect"),
      std::string::npos);
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", runtime, minimal}), 1, "history:"));
  EXPECT_TRUE(ends(sendcheck({"replay", minimal}), 0, "1 passed"));
  EXPECT_TRUE(
      ends(sendcheck({"export", "--objc", minimal}), 2, "concurrent block cannot be exported"));
}

// With this seed, the first failure is between two threads that wait for the stopped one.
TEST_F(Threads, ARaceThatLuckShowedIsStoredWithAStopThatRepeatsIt) {
  const std::string runtime = mutant("race-initialize-does-not-wait");
  const Result run = sendcheck({"fuzz", "--runtime", runtime, "--threads", "only", "--runs", "300",
                                "--seed", "3", "--stop-at-first", "--out", path("out")});
  ASSERT_TRUE(ends(run, 1, "-threads"));
  EXPECT_EQ(run.output.find("flaky:"), std::string::npos) << run.output;
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", runtime, findings(path("out")).at(0)}), 1,
                   "history:"));
}

TEST_F(Threads, AStopNearAPlaceStartsThereAndGoesOn) {
  const auto stopping = [&](const std::string& stop) {
    return sendcheck(
        {"replay", "--runtime", mutant("race-initialize-does-not-wait"),
         file("a.scn", "imp f { send A -m }\nclass A +initialize=f -m=g\nthread 1 stop " + stop +
                           ": send A -m\nthread 2: send A -m\n")});
  };
  const auto failing_stop = [](const Result& result) {
    const std::string label = "schedule: stop ";
    return std::stoi(result.output.substr(result.output.find(label) + label.size()));
  };
  EXPECT_TRUE(ends(stopping("1"), 0, "1 passed"));
  const Result far = stopping("near 1");
  ASSERT_TRUE(ends(far, 1, "schedule: stop "));
  // The window is wider than one instruction.
  const int next = failing_stop(far) + 1;
  const Result near = stopping("near " + std::to_string(next));
  ASSERT_TRUE(ends(near, 1, "schedule: stop "));
  EXPECT_NEAR(failing_stop(near), next, 50);
  EXPECT_TRUE(ends(stopping("near any"), 2, "an instruction's number"));
}

TEST_F(Threads, AFaultThatNeedsNoThreadsLosesThem) {
  const Result result = sendcheck(
      {"minimize", "--runtime", mutant("category-does-not-flush"), "-o", path("small.scn"),
       file("a.scn", "class A -m=f\nthread 1 stop any: send A -m\nthread 2: category A -m=g\n"
                     "send A -m\n")});
  ASSERT_TRUE(ends(result, 0, "category"));
  EXPECT_EQ(read_file(path("small.scn")).find("thread"), std::string::npos);
}

TEST_F(Threads, ThreadSanitizerReportsOnlyTheRacyRuntime) {
  EXPECT_TRUE(ends(run({with_tsan, tool, "fuzz", "--runtime", "builtin:" + tsan_runtime,
                        "--threads", "free", "--runs", "15", "--seed", "1", "--out", path("out")}),
                   0, "15 concurrent"));
  // Each add is its thread's last step, so no later lock orders the two by luck.
  const std::string adds =
      file("a.scn", "class A -m=f\nsend A -m\nthread 1: add A -n=g\nthread 2: add A -p=h\n");
  EXPECT_TRUE(ends(run({with_tsan, tool, "replay", "--runtime", "builtin:" + tsan_racy, adds}), 1,
                   "ThreadSanitizer: data race"));
}

TEST_F(Threads, AShortSoakPassesAndCanFail) {
  EXPECT_TRUE(ends(run({soak, "5000000"}), 0, " 0 invalid results"));
  EXPECT_TRUE(ends(run({with_tsan, soak, "2000000", tsan_runtime}), 0, " 0 invalid results"));
  EXPECT_TRUE(ends(run({soak, "100000000", BUILD_DIR "/mutants/add-flushes-only-its-class.so"}), 1,
                   "invalid: class"));
}

} // namespace
} // namespace sendcheck::cli
