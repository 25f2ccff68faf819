// A known list excuses the defects that it lists, and nothing else.
#include "cli/tests/faulty.h"

namespace sendcheck::cli {
namespace {

constexpr const char* stale =
    "class A -m=f\nclass B : A\nclass C : B\nsend C -m\nadd B -m=g\nsend C -m  => g\n";
constexpr const char* forwarded = "class A\nsend A -m  => forward(A)\n";

class Known : public FaultyPluginTest {
protected:
  /// A folder with the scenario and its record.
  [[nodiscard]] std::string kept(const char* scenario, const std::string& fault) const {
    EXPECT_TRUE(ends(sendcheck({"corpus", "keep", file(fault + ".scn", scenario), path("kept"),
                                "--runtime", faulty_plugin({fault})}),
                     0, "kept as"));
    return path("kept");
  }

  Result replay(const std::string& scenario, const std::vector<std::string>& faults,
                const std::string& known) const {
    return sendcheck(
        {"replay", file("a.scn", scenario), "--runtime", faulty_plugin(faults), "--known", known});
  }
};

TEST_F(Known, AWorseLibraryIsExcusedNoMore) {
  for (const std::string& known : {file("plain.scn", stale), kept(stale, "STALE_CACHE")}) {
    EXPECT_TRUE(ends(fuzz_briefly(faulty_plugin({"STALE_CACHE"}), {"--known", known}), 0, "0 new"));
    for (const char* fault : {"ALWAYS_CRASH", "NEVER_FINDS"}) {
      EXPECT_TRUE(ends(fuzz_briefly(faulty_plugin({fault}), {"--known", known, "--stop-at-first"}),
                       1, "excuses nothing"));
    }
  }
}

TEST_F(Known, AnEntryWithoutTraitsHidesNoOtherFault) {
  const std::vector<std::string> flags{"--known", file("plain.scn", forwarded), "--stop-at-first"};
  EXPECT_TRUE(ends(fuzz_briefly(faulty_plugin({"FORWARD_NIL_SELF"}), flags), 0, "0 new"));
  for (const char* fault : {"STALE_CACHE", "REPLACE_NOOP", "RESPONDS_OWN", "ALWAYS_CRASH"}) {
    EXPECT_TRUE(ends(fuzz_briefly(faulty_plugin({"FORWARD_NIL_SELF", fault}), flags), 1, "FAILED"));
  }
}

TEST_F(Known, AnEntryThatFailsInAnotherWayOrEarlierIsAFinding) {
  const std::string known = kept(forwarded, "FORWARD_NIL_SELF");
  EXPECT_TRUE(ends(replay("class A\n", {"CRASH_ON_MISS"}, known), 1, "it fails in another way"));
  EXPECT_TRUE(ends(replay("class A\n", {}, known), 0, "no longer fails"));
  std::filesystem::remove_all(known);
  EXPECT_TRUE(ends(replay("class A\n", {"NEVER_FINDS"}, kept(stale, "STALE_CACHE")), 1,
                   "it fails at step 4, and was kept for step 6"));
}

TEST_F(Known, ACrashIsKnownByItsPlace) {
  const std::string known = kept(forwarded, "CRASH_ON_MISS");
  const std::string miss = "class A -m=f\nclass B : A\nsend B -m\nsend B -n\n";
  EXPECT_TRUE(ends(replay(miss, {"CRASH_ON_MISS"}, known), 0, "1 excused"));
  EXPECT_TRUE(ends(replay(miss, {"CRASH_IN_HELPER"}, known), 1, "0 excused"));
}

TEST_F(Known, ADefectThatHasSpreadIsNew) {
  const std::string known = kept(stale, "STALE_INSTANCE_SIDE");
  const char* class_side =
      "class A +m=f\nclass B : A\nclass C : B\nsend C +m\nadd B +m=g\nsend C +m\n";
  EXPECT_TRUE(ends(replay(stale, {"STALE_CACHE"}, known), 0, "1 excused"));
  EXPECT_TRUE(ends(replay(class_side, {"STALE_CACHE"}, known), 1, "1 new"));
}

TEST_F(Known, ARootMetaclassMayPlayTheClassInBetween) {
  const char* through_the_root = "class A -m=f\nclass B : A\nsend B +m\nadd A +m=g\nsend B +m\n";
  EXPECT_TRUE(
      ends(replay(through_the_root, {"STALE_CACHE"}, kept(stale, "STALE_CACHE")), 0, "1 excused"));
}

TEST_F(Known, TheSecondDefectOfAScenarioIsReportedAndMinimized) {
  // One known defect leaves the classes as they were, and the other ends the process.
  for (const char* fault : {"FORWARD_NIL_SELF", "CRASH_ON_MISS"}) {
    std::filesystem::remove_all(path("kept"));
    const std::string known = kept(forwarded, fault);
    const std::string both = "class X\nsend X -n\n" + std::string(stale) + "send X -n\n";
    EXPECT_TRUE(ends(replay(both, {fault}, known), 0, "1 excused"));
    EXPECT_TRUE(
        ends(replay(both, {fault, "STALE_CACHE"}, known), 1, "a.scn:8:1: the runtime departs"));
    const auto minimize = [&](const std::vector<std::string>& faults) {
      return sendcheck(
          {"minimize", path("a.scn"), "--runtime", faulty_plugin(faults), "--known", known});
    };
    EXPECT_TRUE(ends(minimize({fault, "STALE_CACHE"}), 0, "wrong-attach-afteruse-subclass"));
    EXPECT_TRUE(ends(minimize({fault}), 2, "no failure to minimize"));
  }
}

TEST_F(Known, AWrongExpectationAfterAnExcusedStepStillFails) {
  EXPECT_TRUE(ends(replay("class A -m=f\nsend A -n\nsend A -m  => forward\n", {"FORWARD_NIL_SELF"},
                          kept(forwarded, "FORWARD_NIL_SELF")),
                   1, "the expectation is not met"));
}

TEST_F(Known, AKeptFindingExcusesItsDefectInAnotherRun) {
  const std::string runtime = faulty_plugin({"REPLACE_NOOP"});
  ASSERT_EQ(fuzz_briefly(runtime).exit_code, 1);
  ASSERT_EQ(sendcheck({"corpus", "keep", path("out/findings"), path("kept")}).exit_code, 0);
  const Result again = sendcheck({"fuzz", "--runtime", runtime, "--runs", "300", "--seed", "2",
                                  "--out", path("again"), "--known", path("kept")});
  EXPECT_TRUE(ends(again, 0, "still fails"));
  EXPECT_EQ(again.output.find("lack a record"), std::string::npos);
}

TEST_F(Known, AFindingCoversWhatItsDefectLeavesBehindUnseen) {
  const std::string runtime = faulty_plugin({"INIT_SKIPS_SUPER"});
  ASSERT_EQ(fuzz_briefly(runtime, {"--stop-at-first"}).exit_code, 1);
  ASSERT_EQ(sendcheck({"corpus", "keep", path("out/findings"), path("kept")}).exit_code, 0);
  const char* late = "class A\nclass B : A\nsend B -m\nadd A +initialize=f\nsend A -m\n";
  EXPECT_TRUE(ends(replay(late, {"INIT_SKIPS_SUPER"}, path("kept")), 0, "1 excused"));
  EXPECT_TRUE(ends(replay(stale, {"INIT_SKIPS_SUPER", "STALE_CACHE"}, path("kept")), 1, "1 new"));
}

TEST_F(Known, EveryReportSaysWhatAnEntryExcused) {
  (void)file("in/a.scn", stale);
  (void)file("in/b.scn", "class A -m=f\nsend A -m\n");
  EXPECT_TRUE(
      ends(sendcheck({"replay", path("in"), "--runtime", faulty_plugin({"STALE_CACHE"}), "--known",
                      kept(stale, "STALE_CACHE"), "--json", path("r.json"), "--junit",
                      path("r.xml"), "--markdown", path("r.md"), "--html", path("r.html")}),
           0, "excused 1 of 2 scenarios (50.0%)"));
  for (const auto& [report, text] : {std::pair{"r.json", "\"share\": 0.5"},
                                     {"r.xml", "excused 1 of 2 scenarios (50.0%)"},
                                     {"r.md", "| fails | 1 | 50.0% |"},
                                     {"r.html", ">50.0%</td>"}}) {
    EXPECT_NE(read_file(path(report)).find(text), std::string::npos) << report;
  }
}

TEST_F(Known, ARecordIsReadAsPeopleSaveItOrRefusedWithTheCause) {
  const std::string entry = kept(stale, "STALE_CACHE") + "/STALE_CACHE.scn";
  std::string saved = "\xef\xbb\xbf";
  for (const char c : read_file(entry)) {
    saved += c == '\n' ? " \r\n\r\n" : c == ' ' ? "\t" : std::string(1, c);
  }
  const Result result = replay(stale, {"STALE_CACHE"}, file("saved.scn", saved));
  EXPECT_TRUE(ends(result, 0, "1 excused"));
  EXPECT_EQ(result.output.find("lack a record"), std::string::npos);
  EXPECT_TRUE(
      ends(replay(stale, {}, file("typo.scn", stale + std::string("# record: excuse=all\n"))), 2,
           "typo.scn:7:1: unknown field 'excuse'"));
}

TEST_F(Known, AScenarioThatPassesGetsNoRecord) {
  EXPECT_TRUE(ends(sendcheck({"corpus", "keep", file("a.scn", stale), path("kept"), "--runtime",
                              faulty_plugin({})}),
                   2, "it passes on this runtime"));
}

} // namespace
} // namespace sendcheck::cli
