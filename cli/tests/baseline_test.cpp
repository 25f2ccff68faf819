// A failure is old only if the baseline goes wrong in the same way at the same step.
#include "cli/tests/faulty.h"

namespace sendcheck::cli {
namespace {

using Faults = std::vector<std::string>;

class Baseline : public FaultyPluginTest {
protected:
  Result on(const char* command, const Faults& now, const Faults& before) const {
    return sendcheck(
        {command, scenario_, "--runtime", faulty_plugin(now), "--baseline", faulty_plugin(before)});
  }

  /// A plugin that is only a shell around `libcore.so` in its own folder.
  [[nodiscard]] std::string split_plugin(const std::string& folder, const std::string& flag) const {
    const std::string shell =
        file(folder + "/shell.c",
             "const void* core_entry(unsigned);\n"
             "const void* sendcheck_plugin_entry(unsigned v) { return core_entry(v); }\n");
    EXPECT_TRUE(
        ends(run({C_COMPILER, "-shared", "-fPIC", std::string("-I" BUILD_DIR "/include"), flag,
                  "-Dsendcheck_plugin_entry=core_entry", std::string(TESTS_DIR "/faulty_plugin.c"),
                  "-Wl,-soname,libcore.so", "-o", path(folder + "/libcore.so")}),
             0, ""));
    EXPECT_TRUE(
        ends(run({C_COMPILER, "-shared", "-fPIC", shell, "-L" + path(folder), "-lcore",
                  "-Wl,-soname,libshell.so,-rpath,$ORIGIN", "-o", path(folder + "/libshell.so")}),
             0, ""));
    return "plugin:" + path(folder + "/libshell.so");
  }

  // A miss on line 2, and a stale cache on line 7.
  const std::string scenario_ = file("a.scn", "class A -m=f\nsend A -n\nclass B : A\nclass C : B\n"
                                              "send C -m\nadd B -m=g\nsend C -m\n");
};

TEST_F(Baseline, FailuresAreNewOldOrFixed) {
  EXPECT_TRUE(ends(on("replay", {"STALE_CACHE"}, {}), 1, "1 new, 0 old"));
  EXPECT_TRUE(
      ends(on("replay", {"STALE_CACHE"}, {"STALE_CACHE", "NIL_GIVES_ONE"}), 0, "0 new, 1 old"));
  EXPECT_TRUE(ends(on("replay", {}, {"STALE_CACHE"}), 0, "1 fixed since the baseline"));
}

TEST_F(Baseline, AnotherWayToFailAtTheSameStepIsNew) {
  EXPECT_TRUE(ends(on("replay", {"CRASH_ON_MISS"}, {"FORWARD_NIL_SELF"}), 1, "1 new"));
  EXPECT_TRUE(
      ends(on("replay", {"NEVER_FINDS", "FORWARD_NIL_SELF"}, {"FORWARD_NIL_SELF"}), 1, "1 new"));
}

TEST_F(Baseline, TheStepsAfterAnOldFailureAreCompared) {
  for (const char* old : {"FORWARD_NIL_SELF", "CRASH_ON_MISS"}) {
    EXPECT_TRUE(
        ends(on("replay", {old, "STALE_CACHE"}, {old}), 1, "a.scn:7:1: the runtime departs"));
    EXPECT_TRUE(
        ends(on("minimize", {old, "STALE_CACHE"}, {old}), 0, "wrong-attach-afteruse-subclass"));
    EXPECT_TRUE(ends(on("minimize", {old}, {old}), 2, "no failure to minimize"));
  }
}

TEST_F(Baseline, MendingACrashDoesNotMakeTheFailureAfterItNew) {
  EXPECT_TRUE(
      ends(on("replay", {"STALE_CACHE"}, {"CRASH_ON_MISS", "STALE_CACHE"}), 0, "0 new, 1 old"));
  EXPECT_TRUE(ends(on("replay", {"STALE_CACHE"}, {"CRASH_ON_MISS"}), 1, "1 new"));
}

TEST_F(Baseline, TwoBuildsWithOneSonameDoNotSeeEachOther) {
  const std::string sound = split_plugin("sound", "-DSOUND");
  const std::string stale = split_plugin("stale", "-DSTALE_CACHE");
  EXPECT_TRUE(
      ends(sendcheck({"replay", scenario_, "--runtime", stale, "--baseline", sound}), 1, "1 new"));
  EXPECT_TRUE(ends(sendcheck({"replay", scenario_, "--runtime", sound, "--baseline", stale}), 0,
                   "1 fixed"));
  EXPECT_TRUE(ends(fuzz_briefly(stale, {"--baseline", sound, "--stop-at-first"}), 1, " 0 old"));
}

TEST_F(Baseline, FuzzAndCheckFailOnlyOnWhatIsNew) {
  const std::string before = faulty_plugin({"STALE_CACHE"});
  const std::string same = faulty_plugin({"STALE_CACHE", "UNRELATED"});
  const std::string worse = faulty_plugin({"STALE_CACHE", "RESPONDS_OWN"});
  EXPECT_TRUE(ends(fuzz_briefly(same, {"--baseline", before}), 0, " 0 new"));
  ASSERT_TRUE(ends(fuzz_briefly(worse, {"--baseline", before}), 1, "responds"));
  for (const std::string& finding : findings(path("out"))) {
    EXPECT_NE(read_file(finding).find("responds"), std::string::npos) << read_file(finding);
  }
  for (const auto& [runtime, exit_code] : {std::pair{same, 0}, {worse, 1}}) {
    EXPECT_TRUE(ends(sendcheck({"check", "--runtime", runtime, "--baseline", before, "--runs",
                                "300", "--out", path("check")}),
                     exit_code, "300 scenarios"));
  }
}

TEST_F(Baseline, ARaceIsOldWhereverTheBaselineIsStoppedForIt) {
  const std::string race =
      file("race.scn", "class A\nthread 1 stop any: add A -m=f\nthread 2: add A -m=g\n");
  const std::string racy = mutant("race-add-takes-no-lock");
  EXPECT_TRUE(ends(sendcheck({"replay", race, "--runtime", racy, "--baseline", racy}), 0, "1 old"));
  EXPECT_TRUE(
      ends(sendcheck({"replay", race, "--runtime", racy, "--baseline", "builtin"}), 1, "1 new"));
  EXPECT_TRUE(ends(sendcheck({"replay", race, "--baseline", racy}), 0, "1 fixed"));
}

TEST_F(Baseline, AnUnusableBaselineIsRefused) {
  const std::string runtime = faulty_plugin({"STALE_CACHE"});
  for (const auto& [baseline, cause] : {std::pair<std::string, const char*>{"gcc", "same runtime"},
                                        {"plugin:" + path("missing.so"), "missing.so"},
                                        {"plugin:" + scenario_, "a.scn"},
                                        {"", "--baseline"}}) {
    EXPECT_TRUE(ends(sendcheck({"replay", scenario_, "--runtime", runtime, "--baseline", baseline}),
                     2, cause));
  }
  EXPECT_TRUE(
      ends(on("replay", {"STALE_CACHE"}, {"STALE_CACHE"}), 0, "the very library under test"));
}

} // namespace
} // namespace sendcheck::cli
