// Runtimes that are built with a sanitizer, by each compiler.
#include "cli/tests/planted.h"

namespace sendcheck::cli {
namespace {

// None of these changes what a scenario sees.
const Plant heap_overflow{
    "tiny_runtime.c", "objects[holder].methods = method;",
    "objects[holder].methods = method, ((volatile char*)method)[sizeof *method];"};
const Plant use_after_free{
    "tiny_runtime.c", "method->imp = imp;",
    "method->imp = imp; volatile char* note = malloc(8); free((char*)note); note[0] = note[1];"};
const Plant signed_overflow{
    "tiny_runtime.c", "method->imp = imp;",
    "method->imp = imp; static volatile int version = 0x7fffffff; version = version + 1;"};
const Plant data_race{"tiny_threads.c", "return imp(receiver, selector, 0);",
                      "static int sends; ++sends; return imp(receiver, selector, 0);"};

class Sanitizers : public PlantedTest, public testing::WithParamInterface<const char*> {
protected:
  void expect_finding(const std::string& sanitizer, const Plant& plant, const std::string& fault) {
    const std::string runtime = build(GetParam(), {"-fsanitize=" + sanitizer}, plant);
    ASSERT_TRUE(ends(fuzz(runtime), 1, fault));
    const std::string summary = of_first_finding("summary.txt");
    EXPECT_TRUE(has(summary.substr(summary.find("\nOutput:\n")), " at " + planted_line + '\n'));
    EXPECT_TRUE(has(of_first_finding("record.txt"), "signal=" + fault + " place="));
    EXPECT_LE(lines(of_first_finding("minimal.scn")), 6);
    EXPECT_EQ(of_first_finding("report.md").find(path("")), std::string::npos);
    EXPECT_TRUE(has(of_first_finding("report.md"), planted_line));
  }
};

INSTANTIATE_TEST_SUITE_P(EachCompiler, Sanitizers, testing::Values(C_COMPILER, "gcc"));

TEST_P(Sanitizers, AHeapOverflowNamesItsLine) {
  expect_finding("address", heap_overflow, "heap-buffer-overflow");
}

TEST_P(Sanitizers, ReportsLeaveNoFileInTheWorkingFolder) {
  const TemporaryFolder working;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(working.path());
  expect_finding("address", heap_overflow, "heap-buffer-overflow");
  std::filesystem::current_path(before);
  EXPECT_TRUE(std::filesystem::is_empty(working.path()));
}

TEST_P(Sanitizers, AUseAfterFreeNamesItsLine) {
  expect_finding("address,undefined", use_after_free, "heap-use-after-free");
}

TEST_P(Sanitizers, ASignedOverflowIsAFindingThoughTheSanitizerCarriesOn) {
  expect_finding("undefined", signed_overflow, "signed-integer-overflow");
}

TEST_P(Sanitizers, ADataRaceNamesItsLine) {
  expect_finding("thread", data_race, "data-race");
}

TEST_P(Sanitizers, TheSoundPluginPasses) {
  for (const std::string sanitizer : {"address", "undefined", "thread"}) {
    const std::string runtime = build(GetParam(), {"-fsanitize=" + sanitizer}, {"tiny_threads.c"});
    EXPECT_TRUE(ends(fuzz(runtime, {"--threads", "some"}), 0, "0 findings")) << sanitizer;
  }
}

TEST_P(Sanitizers, AReportIsExcusedOnlyByItsOwnKind) {
  const std::string scenario =
      file("replace.scn", "allocate A\nregister A\nadd A -m=f\nreplace A -m=g\n");
  const std::string flag = "-fsanitize=address,undefined";
  const std::string old = build(GetParam(), {flag}, use_after_free);
  const auto against_old = [&](const Plant& plant) {
    return sendcheck(
        {"replay", scenario, "--runtime", build(GetParam(), {flag}, plant), "--baseline", old});
  };
  EXPECT_TRUE(ends(against_old(use_after_free), 0, "fails on the baseline in the same way"));
  EXPECT_TRUE(ends(against_old(signed_overflow), 1, "signed-integer-overflow"));
}

TEST_P(Sanitizers, AReportInLoadingFailsTheRun) {
  const Plant plant{"tiny_runtime.c", "(void)abi_version;",
                    "static volatile int most = 0x7fffffff; most = most + 1;"};
  const std::string runtime = build(GetParam(), {"-fsanitize=undefined"}, plant);
  EXPECT_TRUE(ends(sendcheck({"replay", file("a.scn", "allocate A\n"), "--runtime", runtime}), 1,
                   "outside any scenario"));
}

using Mismatches = PlantedTest;

TEST_F(Mismatches, AreRefusedWithTheFlagsToUse) {
  const Plant divides{"tiny_runtime.c", "(void)cls;", "object_count += 1 / cls;"};
  for (const auto& flags : {std::vector<std::string>{"-fsanitize=memory"},
                            {"-fsanitize=undefined", "-fsanitize-minimal-runtime"}}) {
    EXPECT_TRUE(ends(fuzz(build(C_COMPILER, flags, divides)), 2, "-fsanitize=address,undefined"));
  }
}

} // namespace
} // namespace sendcheck::cli
