// What a maintainer gets for a build of their own: backtraces, a debugger, coverage and reports.
#include "cli/tests/planted.h"

namespace sendcheck::cli {
namespace {
namespace fs = std::filesystem;

const Plant crash{"tiny_runtime.c", "method->imp = imp;", "*(volatile sendcheck_imp*)8 = imp;"};
const Plant hang{"tiny_runtime.c", "method->imp = imp;",
                 "for (volatile int spins = 0;; spins = !spins) {}"};

class OwnBuild : public PlantedTest {
protected:
  const std::string replaces =
      file("replace.scn", "allocate A\nregister A\nadd A -m=f\nreplace A -m=g\n");

  Result replay(const std::string& runtime) const {
    return sendcheck({"replay", replaces, "--runtime", runtime});
  }

  Result evidence_for(const std::string& scenario, std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"minimize", scenario, "--evidence", path("evidence")});
    return sendcheck(std::move(flags));
  }
};

TEST_F(OwnBuild, ACrashNamesItsFunctionAndLineInEachReport) {
  const std::string runtime = build(C_COMPILER, {"-O2"}, crash);
  ASSERT_EQ(fuzz(runtime, {"--stop-at-first", "--junit", path("junit.xml")}).exit_code, 1);
  for (const std::string& text :
       {of_first_finding("summary.txt"), of_first_finding("report.md"),
        read_file(path("out/report.html")), read_file(path("junit.xml"))}) {
    EXPECT_TRUE(has(text, "#0 replace_method at " + planted_line));
  }
}

TEST_F(OwnBuild, AHangAndAnExitAndAWildCallHaveBacktraces) {
  for (const std::string fault : {hang.to.c_str(), "exit(0);", "((void (*volatile)(void))16)();"}) {
    const Result result = replay(build("gcc", {}, {crash.file, crash.from, fault}));
    EXPECT_TRUE(ends(result, 1, "replace_method at " + planted_line)) << fault;
  }
}

TEST_F(OwnBuild, ADeadlockHasABacktraceForEachThread) {
  const Plant keeps_lock{"tiny_threads.c", "RETURN_LOCKED(int, responds(holder, selector));",
                         "static pthread_mutex_t own; for (;;) pthread_mutex_lock(&own);"};
  const std::string scenario = file(
      "both.scn", "allocate A\nregister A\nthread 1: responds A -m\nthread 2: responds A -n\n");
  const Result result =
      sendcheck({"replay", scenario, "--runtime", build(C_COMPILER, {}, keeps_lock)});
  for (const char* thread : {"backtrace of thread 1:", "backtrace of thread 2:"}) {
    ASSERT_TRUE(ends(result, 1, thread));
    EXPECT_TRUE(has(result.output.substr(result.output.find(thread)),
                    "locked_responds at " + planted_line));
  }
}

TEST_F(OwnBuild, DebugCrashesInItsOwnProcessAndJudgesTheRest) {
  const auto debug = [&](const Plant& plant) {
    return sendcheck({"debug", replaces, "--runtime", build(C_COMPILER, {}, plant)});
  };
  EXPECT_EQ(debug(crash).exit_code, -SIGSEGV);
  EXPECT_TRUE(
      ends(debug({crash.file, "return old;", "return imp;"}), 1, "the old IMP is given as g"));
  EXPECT_TRUE(ends(debug({}), 0, "agrees with the model"));
}

TEST_F(OwnBuild, CoverageCountsTheLinesOfAScenarioThatCrashesOrHangs) {
  const std::vector<std::string> for_clang{"-fprofile-instr-generate", "-fcoverage-mapping"};
  for (const Plant& plant : {crash, hang}) {
    for (const std::string& runtime :
         {build(C_COMPILER, for_clang, plant), build("gcc", {"--coverage"}, plant)}) {
      const Result result = sendcheck(
          {"coverage", replaces, replaces, "--runtime", runtime, "--lcov", path("lines.info")});
      ASSERT_TRUE(ends(result, 0, "2 scenarios were run, of which 2 fail"));
      EXPECT_TRUE(has(result.output, "tiny_runtime.c\n"));
      const std::string source = read_file(path("my source/tiny_runtime.c"));
      const auto count_of = [&](const char* code) {
        const std::string lcov = read_file(path("lines.info"));
        const std::string label =
            "DA:" + std::to_string(lines(source.substr(0, source.find(code))) + 1) + ',';
        return std::stoi(lcov.substr(lcov.find(label) + label.size()));
      };
      EXPECT_GE(count_of("Method* method = malloc"), 2);
      EXPECT_EQ(count_of("objects[instance].isa = cls"), 0);
    }
  }
}

TEST_F(OwnBuild, AFuzzRunHasCoverageTooAndAPlainBuildIsRefused) {
  const std::vector<std::string> lcov{"--lcov", path("lines.info")};
  EXPECT_TRUE(ends(fuzz(build("gcc", {"--coverage"}), lcov), 0, "%  total"));
  EXPECT_TRUE(ends(fuzz(build("gcc", {}), lcov), 2, "--coverage"));
}

TEST_F(OwnBuild, AReproducerBuildsWithTheGivenFoldersAndFindsItsLibraryBySoname) {
  const std::string library = path("my build/libdispatch.so");
  fs::create_directories(path("my build"));
  fs::copy(BUILD_DIR "/mutants/add-flushes-only-its-class.so", library);
  fs::copy(TESTS_DIR "/../../runtime/include", path("my headers"), fs::copy_options::recursive);
  append_file(path("my headers/objc/runtime.h"), "#ifndef CONFIGURED\n#error\n#endif\n");
  const std::string scenario = file(
      "stale.scn", "class A -m=f\nclass B : A\nclass C : B\nsend C -m\nadd B -m=g\nsend C -m\n");
  std::vector<std::string> flags{"--runtime",        "builtin:" + library, "--include",
                                 path("my headers"), "--runtime-version",  "7.1 <b>"};
  ASSERT_EQ(evidence_for(scenario, flags).exit_code, 0);
  EXPECT_TRUE(has(read_file(path("evidence/summary.txt")), "It is untested"));

  flags.insert(flags.end(), {"--cflag", "-DCONFIGURED"});
  ASSERT_EQ(evidence_for(scenario, flags).exit_code, 0);
  EXPECT_TRUE(has(read_file(path("evidence/summary.txt")), "fails as the scenario does"));
  const std::string report = read_file(path("evidence/report.md"));
  EXPECT_TRUE(has(report, "version 7.1 \\<b\\>"));
  EXPECT_TRUE(has(report, "cc repro.c -o repro -DCONFIGURED -lsendcheck-objc && ./repro"));
  for (const std::string& foreign : {path(""), std::string(BUILD_DIR), std::string("ule 3")}) {
    EXPECT_EQ(report.find(foreign), std::string::npos) << foreign;
  }
}

TEST_F(OwnBuild, ARaceThatCallbacksCanForceGetsAProgram) {
  const std::string race =
      BUILD_DIR "/share/sendcheck/corpus/known/gcc/subclass-overtakes-initialize.scn";
  ASSERT_EQ(evidence_for(race, {"--runtime", "gcc"}).exit_code, 0);
  EXPECT_TRUE(has(read_file(path("evidence/summary.txt")), "This order of events is the defect."));
  EXPECT_TRUE(has(read_file(path("evidence/repro.c")), "pthread_create"));
}

TEST_F(OwnBuild, TheHtmlReportStartsWithNewThenOldThenFixed) {
  const std::string known = BUILD_DIR "/share/sendcheck/corpus/known/gcc/";
  (void)file("known/gone.scn", "class A -m=f\nsend A -m\n");
  fs::copy(known + "replace-edits-inherited-method.scn", path("known"));
  sendcheck({"replay", "--runtime", "gcc", "--known", path("known"), "--html", path("report.html"),
             known + "unregistered-class-has-no-table.scn"});
  const std::string page = read_file(path("report.html"));
  ASSERT_TRUE(has(page, "1 new, 1 old, 1 fixed"));
  std::size_t place = 0;
  for (const char* part :
       {"Crash (SIGSEGV) in class_respondsToSelector", "replace-edits", "gone.scn", "Verdicts"}) {
    place = page.find(part, place);
    ASSERT_NE(place, std::string::npos) << part;
  }
  for (place = 0; (place = page.find("href=\"#", place)) != std::string::npos;) {
    place += 7;
    EXPECT_TRUE(has(page, "id=\"" + page.substr(place, page.find('"', place) + 1 - place)));
  }
}

} // namespace
} // namespace sendcheck::cli
