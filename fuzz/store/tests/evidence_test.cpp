#include "cli/tests/tool.h"
#include "fuzz/adapters/adapters.h"
#include "fuzz/diagnosis/class_graph.h"
#include "fuzz/engine/isolation.h"
#include "fuzz/engine/replay.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/engine/schedules.h"
#include "fuzz/store/evidence.h"

namespace sendcheck::fuzz::evidence {
namespace {

namespace fs = std::filesystem;
using scenario::Scenario;
using Trial = Reproducer::Trial;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// As if a runtime had crashed at the start of the last step.
Verdict crash_in_last_step(const Scenario& scenario, const reference::Profile& profile) {
  const reference::Prediction prediction = reference::predict(scenario, profile);
  scenario::Events rest = prediction.trace;
  scenario::Events last;
  while (!rest.empty()) {
    last = take_step(rest);
  }
  return {Symptom::crash, "SIGSEGV", scenario.steps.size() - 1, {last.begin(), last.end()}};
}

class EvidenceTest : public cli::ToolTest {
protected:
  /// '|' separates lines.
  Scenario parse(std::string text, const reference::Profile& profile = {}) const {
    std::ranges::replace(text, '|', '\n');
    return load_scenario(file("case.scn", text), profile);
  }

  static Verdict check(const Scenario& scenario, const RuntimeChoice& runtime) {
    const std::unique_ptr<Adapter> adapter = runtime.open();
    Isolation isolation(*adapter, reporting_patience);
    return check_schedules(isolation, scenario);
  }

  static Reproducer reproduce(const Scenario& scenario, const Verdict& verdict,
                              const RuntimeChoice& runtime, const reference::Profile& profile,
                              Language language = Language::c) {
    return try_reproducer(scenario, verdict, diagnose(scenario, verdict, profile), runtime,
                          language)
        .value();
  }

  /// Runs the command in the comment at the top of a reproducer, as its reader would.
  cli::Result run_own_command(const fs::path& reproducer) const {
    const std::string source = read_file(reproducer);
    const std::size_t start = source.find(" *   ") + 5;
    const std::string command = source.substr(start, source.find('\n', start) - start);
    EXPECT_TRUE(has(read_file(reproducer.parent_path() / "summary.txt"), command));
    return run({"sh", "-c", "cd \"$0\" && " + command, reproducer.parent_path()});
  }

  const RuntimeChoice gcc_{"gcc"};
  const RuntimeChoice builtin_{"builtin", BUILD_DIR "/lib/libsendcheck-objc.so"};
};

TEST_F(EvidenceTest, MinimizeWritesAFolderWhoseReproducerFails) {
  const std::string input =
      file("in.scn", "class X\nclass Y -go=old\nclass Z : Y\nreplace Z -go=new\nsend Z -go\n");
  ASSERT_EQ(sendcheck({"minimize", input, "--runtime", "gcc", "--evidence", path("e")}).exit_code,
            0);
  EXPECT_EQ(sendcheck({"replay", "--runtime", "gcc", path("e/minimal.scn")}).exit_code, 1);
  EXPECT_TRUE(has(read_file(path("e/summary.txt")), "rule 33. class_replaceMethod"));
  EXPECT_TRUE(has(read_file(path("e/graph.svg")), "was found"));
  EXPECT_TRUE(cli::ends(run_own_command(path("e/repro.m")), 1,
                        "expected: the old IMP is given as nil; returns\n"
                        "got:      the old IMP is given as f; returns\n"));

  // The same folder again, for a library whose path needs quoting, in a shell and in a comment.
  const fs::path library = path("it's, */ $here/mutant.so");
  fs::create_directories(library.parent_path());
  fs::copy_file(BUILD_DIR "/mutants/category-does-not-flush.so", library);
  const std::string late =
      file("late.scn", "class A -m=f\nsend A -m\ncategory A -m=g\nsend A -m\n");
  ASSERT_EQ(sendcheck({"minimize", late, "--runtime", "builtin:" + library.string(), "--evidence",
                       path("e")})
                .exit_code,
            0);
  EXPECT_FALSE(fs::exists(path("e/repro.m")));
  EXPECT_TRUE(has(read_file(path("e/summary.txt")), "rule 32."));
  EXPECT_TRUE(cli::ends(run_own_command(path("e/repro.c")), 1, "expected: -[A m] runs"));
}

TEST_F(EvidenceTest, ReproducersFailOnGccAndPassOnBuiltin) {
  const reference::Profile profile = gcc_profile();
  for (const char* text : {
           "class A|add A -m=f|send A +m",
           "imp f { send A -m }|class A +initialize=f|send A -m", // Hangs.
           "imp f { replace A -m=h }|class A +initialize=f -m=g|send A -m",
           "class A -m=f|class B : A -n=g|send B -m|replace A -m=h|send B -m",
       }) {
    SCOPED_TRACE(text);
    const Scenario scenario = parse(text, profile);
    const Verdict verdict = check(scenario, gcc_);
    ASSERT_TRUE(verdict.failed());
    const Reproducer failing = reproduce(scenario, verdict, gcc_, profile);
    EXPECT_EQ(failing.trial, Trial::fails) << failing.output;
    const Reproducer passing = reproduce(scenario, verdict, builtin_, profile);
    EXPECT_EQ(passing.trial, Trial::passes) << passing.output;
  }
}

TEST_F(EvidenceTest, EveryCaseGivesAReproducerThatPassesOnACorrectRuntime) {
  for (const fs::path& file : find_scenarios({SOURCE_DIR "/corpus/cases"})) {
    const Scenario scenario = load_scenario(file, {});
    const Reproducer made = reproduce(scenario, crash_in_last_step(scenario, {}), builtin_, {});
    EXPECT_EQ(made.trial, Trial::passes) << file << '\n' << made.output;
  }
}

TEST_F(EvidenceTest, BothLanguagesPassWhereGccIsRight) {
  const reference::Profile profile = gcc_profile();
  for (const char* text : {
           "imp r { add self -$sel=g }|class A +resolveInstanceMethod:=r|class B : A|send B -m",
           "class A -m=f|category A -m=g|class B : A -m=h|send B -m|super B -m",
           "class A +resolveInstanceMethod:=f|send A -m|send A -m",
       }) {
    const Scenario scenario = parse(text, profile);
    const Verdict verdict = crash_in_last_step(scenario, profile);
    ASSERT_TRUE(can_be_compiled(scenario, verdict));
    for (const Language language : {Language::c, Language::objective_c}) {
      const Reproducer made = reproduce(scenario, verdict, gcc_, profile, language);
      EXPECT_EQ(made.trial, Trial::passes) << text << '\n' << made.output;
    }
  }
}

TEST_F(EvidenceTest, TypesImagesAndExceptionsPassWhereGccIsRight) {
  const reference::Profile profile = gcc_profile();
  for (const char* text : {
           "signature -m big (int8 point ... double)|class A -m=f +initialize=g|send A -m",
           "image|class A +load=f|class B +load=g|class C +load=h|endimage",
           "imp f { classof self; throw }|class A -m=f|object x : A|send x -m",
       }) {
    const Scenario scenario = parse(text, profile);
    const Reproducer made =
        reproduce(scenario, crash_in_last_step(scenario, profile), gcc_, profile);
    EXPECT_EQ(made.trial, Trial::passes) << text << '\n' << made.output;
  }
}

#ifdef __x86_64__
TEST_F(EvidenceTest, ADamagedArgumentIsReproducedAndMarked) {
  const Scenario scenario = parse("signature -m void (double double double double double double "
                                  "double double)|class A -m=f|object x : A|send x -m");
  const RuntimeChoice broken = RuntimeChoice::parse(mutant("x86-64-miss-swaps-vectors"));
  const Verdict verdict = check(scenario, broken);
  const Evidence evidence = gather({"damage", scenario, verdict}, broken, {});
  EXPECT_EQ(evidence.reproducer->trial, Trial::fails) << evidence.summary;
  EXPECT_TRUE(has(evidence.rule, "Rule 51."));
  EXPECT_TRUE(has(evidence.dot, "-m = f  <b>got wrong arguments</b>")) << evidence.dot;
  EXPECT_TRUE(has(evidence.dot, "o0 -> h0")) << evidence.dot;
}
#endif

TEST_F(EvidenceTest, NamesStayText) {
  const Scenario scenario =
      parse(R"(class */<b>"\N -%s\"*/&?\=main|send */<b>"\N -%s\"*/&?\)"
            R"(|category */<b>"\N -%s\"*/&?\=</td>\|send */<b>"\N -%s\"*/&?\)");
  const RuntimeChoice broken = RuntimeChoice::parse(mutant("category-does-not-flush"));
  const Verdict verdict = check(scenario, broken);
  const Reproducer made = reproduce(scenario, verdict, broken, {});
  EXPECT_EQ(made.trial, Trial::fails) << made.output;
  EXPECT_EQ(reproduce(scenario, verdict, builtin_, {}).trial, Trial::passes);

  const std::string svg =
      render_svg(class_graph(scenario.names, diagnose(scenario, verdict, {}))).value();
  EXPECT_TRUE(has(svg, R"(*/&lt;b&gt;&quot;\N<)")) << svg;
}

TEST_F(EvidenceTest, ThePictureMarksBothMethods) {
  const Scenario scenario = parse("class A -m=f|class B : A|send B -m|category B -m=g|send B -m");
  const Verdict verdict = check(scenario, RuntimeChoice::parse(mutant("category-does-not-flush")));
  const std::string dot = class_graph(scenario.names, diagnose(scenario, verdict, {}));
  EXPECT_TRUE(has(dot, "-m = g (category)  <b>should have run</b>")) << dot;
  EXPECT_TRUE(has(dot, "-m = f  <b>ran</b>")) << dot;

  const reference::Profile profile = gcc_profile();
  const Scenario swizzled =
      parse("class A -m=f|class B : A -n=g|send B -m|replace A -m=h|send B -m", profile);
  EXPECT_TRUE(has(class_graph(swizzled.names, diagnose(swizzled, check(swizzled, gcc_), profile)),
                  "-m = f (stale)  <b>ran</b>"));
}

TEST_F(EvidenceTest, TheSummarySaysWhatIsMissing) {
  const Scenario scenario = parse("class A -m=f|send A -m");
  const Verdict verdict = crash_in_last_step(scenario, {});
  const auto summary = [&](const RuntimeChoice& runtime) {
    return gather({"crash", scenario, verdict}, runtime, {}).summary;
  };
  EXPECT_TRUE(has(summary({"plugin", "any.so"}), "no standalone reproducer"));
  EXPECT_TRUE(has(summary(builtin_), "does NOT show the defect"));
  EXPECT_TRUE(has(summary({"objfw", path("lib/absent.so")}), "could not be built"));
}

TEST_F(EvidenceTest, TheRuleFollowsFromWhatTheModelDid) {
  const std::pair<const char*, unsigned> cases[] = {
      {"class A -m=f|class B : A|send B -m", 1},
      {"class A -m=f|send A +m", 2},
      {"class A -m=f|category A -m=g|send A -m", 4},
      {"class A -m=f -m=g|send A -m", 5},
      {"send nil -m", 6},
      {"class A -m=f|class B : A|super B -m", 7},
      {"class A +load=f", 13},
      {"class A +initialize=f|send A -m", 15},
      {"class A +initialize=f|class B : A|send A -m|send B -m", 16},
      {"class A +resolveInstanceMethod:=f|send A -m", 22},
      {"class A|send A -m", 27},
      {"class A -m=f|responds A -m", 29},
      {"class A|send A -m|add A -m=f|add A -n=g|send A -m", 31},
      {"class A|send A -m|category A -m=f|send A -m", 32},
      {"class A -m=f|replace A -m=g", 33},
      {"class A -m=f|send A -m|replace A -m=g|send A -m", 34},
      {"class A|class B|class C : A|send C -m|reparent C : B|send C -m", 36},
      {"allocate A|register A|dispose A", 39},
      {"forwarder f|class A -m=f|send A -m", 28},
      {"signature -m void ()", 53},
      {"image|class B : A +load=f|class A|endimage", 54},
      {"class A|class B -m=f|object x : A|setclass x B|send x -m", 55},
      {"class A -m=f|object x : A|associate x -k x|send x -m", 56},
      {"class A -m=f|tagged x : A|send x -m", 57},
      {"class A -retain=f|object x : A|retain x", 58},
      {"class A +alloc=f|alloc A", 59},
      {"imp f { throw }|class A -m=f -n=g|send A -m|send A -n", 60},
      {"block f|class A -m=f|send A -m", 61},
      {"class A|class B -m=f|redirect A B|send A -m", 62},
      {"class A -m=f|save A -m|invoke A -m", 63},
      {"class A -m=f|method A -m", 64},
      {"class A -m=f|methods A", 65},
      {"class A|find A", 66},
      {"class A|links A", 67},
  };
  for (const auto& [text, number] : cases) {
    const Scenario scenario = parse(text);
    EXPECT_EQ(diagnose(scenario, crash_in_last_step(scenario, {}), {}).rule, number) << text;
  }
}

} // namespace
} // namespace sendcheck::fuzz::evidence
