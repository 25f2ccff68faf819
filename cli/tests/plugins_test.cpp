// Foreign libraries as the tool meets them: sound, wrong, instrumented and unruly.
#include "cli/tests/tool.h"

#include <csignal>
#include <fstream>
#include <thread>

namespace sendcheck::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* hosted = BUILD_DIR "/libexec/sendcheck/fuzz-hosted";
constexpr const char* tiny = "plugin:" BUILD_DIR "/plugins/tiny.so";
constexpr const char* unruly = "plugin:" BUILD_DIR "/plugins/unruly.so";

class Plugins : public ToolTest {
protected:
  void TearDown() override {
    EXPECT_TRUE(eventually([&] { return processes() == 0; })) << "a process outlives the tool";
  }

  /// Builds the example by the documented command.
  [[nodiscard]] std::string example_with(const std::string& flag) const {
    const std::string prefix = BUILD_DIR;
    EXPECT_TRUE(
        ends(run({C_COMPILER, "-shared", "-fPIC", "-I", prefix + "/include", flag,
                  prefix + "/share/sendcheck/examples/tiny_runtime.c", "-o", path("my.so")}),
             0, ""));
    return "plugin:" + path("my.so");
  }

  [[nodiscard]] std::vector<std::string> command(const std::string& fault,
                                                 std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"env", "FAULT=" + fault, mark(), tool});
    arguments.insert(arguments.end(), {"--runtime", unruly});
    return arguments;
  }

  [[nodiscard]] Result replay(const std::string& fault) const {
    return run(command(fault, {"replay", replacing_, sound_}));
  }

  /// How many live processes descend from this test's command().
  [[nodiscard]] int processes() const {
    int count = 0;
    for (const auto& process : std::filesystem::directory_iterator("/proc")) {
      std::ifstream environment(process.path() / "environ");
      for (std::string setting; std::getline(environment, setting, '\0');) {
        count += static_cast<int>(setting == mark());
      }
    }
    return count;
  }

  static bool eventually(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 2000; ++tries) {
      if (holds()) {
        return true;
      }
      std::this_thread::sleep_for(5ms);
    }
    return false;
  }

  const std::string replacing_ = file("a.scn", "class A -m=f\nreplace A -m=g\nsend A -m => g\n");
  const std::string sound_ = file("b.scn", "class A -m=f\nsend A -m => f\n");

private:
  [[nodiscard]] std::string mark() const { return "STARTED_BY=" + path(""); }
};

#ifdef __x86_64__
constexpr const char* native = "plugin:" BUILD_DIR "/plugins/native.so";

TEST_F(Plugins, TheEndOfTheTableServesEachOfItsRules) {
  const Result result = sendcheck({"fuzz", "--runtime", native, "--runs", "1200", "--seed", "1",
                                   "--no-seeds", "--threads", "none", "--out", path("out")});
  EXPECT_TRUE(ends(result, 0, " 51 52 53 55 56 57 58 59 60 61 63 64 65 66 67\n"));
}

TEST_F(Plugins, TheWrongEntryPointIsAFinding) {
  const std::string scenario = file("a.scn", "signature -m longdouble ()\nsend nil -m\n");
  EXPECT_EQ(sendcheck({"replay", "--runtime", native, scenario}).exit_code, 0);
  EXPECT_TRUE(ends(run({"env", "NO_FPRET=1", tool, "replay", "--runtime", native, scenario}), 1,
                   "on the x87 stack"));
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", tiny, scenario}), 3, "no-signature"));
}
#endif

TEST_F(Plugins, TheExamplePassesWhatAppliesToIt) {
  const Result result = sendcheck({"check", "--runtime", tiny, "--runs", "500", "--out",
                                   path("out"), "--junit", path("junit.xml")});
  EXPECT_TRUE(ends(result, 0, "do not apply to this runtime"));
  EXPECT_TRUE(ends(result, 0, "properties   n/a"));
  EXPECT_TRUE(ends(result, 0, "proofs       n/a"));
  EXPECT_EQ(read_file(path("junit.xml")).find("\"proofs\""), std::string::npos);
}

TEST_F(Plugins, ALackingStepIsUndecided) {
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", tiny, file("c.scn", "class A\nflush A\n")}), 3,
                   "the plugin has no flush"));
}

TEST_F(Plugins, APlantedFaultIsFoundMinimizedAndThenKnown) {
  const std::string stale = example_with("-DSTALE_CACHE");
  const auto fuzz = [&](std::vector<std::string> more) {
    more.insert(more.begin(),
                {"fuzz", "--runtime", stale, "--runs", "500", "--seed", "1", "--no-seeds"});
    return sendcheck(more);
  };
  ASSERT_TRUE(ends(fuzz({"--out", path("out")}), 1, "got:      -[C m] runs f"));
  for (const std::string& finding : findings(path("out"))) {
    EXPECT_EQ(sendcheck({"replay", "--runtime", stale, finding}).exit_code, 1);
    EXPECT_EQ(sendcheck({"replay", "--runtime", tiny, finding}).exit_code, 0);
    EXPECT_TRUE(ends(sendcheck({"minimize", "--runtime", stale, finding}), 0, "steps down to"));
  }
  EXPECT_TRUE(ends(fuzz({"--out", path("again"), "--known", path("out/findings")}), 0, "known"));
  EXPECT_TRUE(ends(sendcheck({"check", "--runtime", stale, "--runs", "100", "--out", path("again"),
                              "--known", path("out/findings")}),
                   0, "still fails"));
}

TEST_F(Plugins, AnIntendedDifferenceNeitherHidesADefectNorKeepsAKnownOneFailing) {
  const std::string stale = example_with("-DSTALE_CACHE");
  const std::string defect =
      "class A -m=f\nclass B : A\nclass C : B\nsend C -m\nadd B -m=g\nsend C -m\n";
  const std::string both = file("both.scn", "class R\nadd R +initialize=h => no\n" + defect);
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", stale, both}), 1, "departs from the model"));
  EXPECT_TRUE(
      ends(sendcheck({"replay", "--runtime", stale, both, "--known", file("known.scn", defect)}), 3,
           "on purpose"));
}

TEST_F(Plugins, ABadPluginIsRefusedWithTheCause) {
  EXPECT_TRUE(ends(replay("version"), 2, "ABI version 99, and this sendcheck takes version 1"));
  EXPECT_TRUE(ends(replay("size"), 2, "set it to sizeof(sendcheck_plugin)"));
  EXPECT_TRUE(ends(replay("no-table"), 2, "sendcheck_plugin_entry returned null"));
  EXPECT_TRUE(ends(replay("no-send"), 2, "lacks the required function send"));
  EXPECT_TRUE(ends(replay("quirk"), 2, "unknown quirk 'never-wrong'"));
  EXPECT_TRUE(ends(replay("crash-on-entry"), 2, "loading it ends the process (SIGABRT)"));
  EXPECT_TRUE(ends(replay("daemon-on-entry"), 2, "loading it starts a process"));
}

TEST_F(Plugins, AWrongLibraryIsRefusedWithTheSymbol) {
  const Result compiler = run({C_COMPILER, "-print-file-name=libobjc.so.4"});
  const std::vector<std::pair<std::string, std::string>> libraries{
      {"builtin", BUILD_DIR "/lib/libsendcheck-objc.so"},
      {"gcc", compiler.output.substr(0, compiler.output.find('\n'))},
      {"plugin", BUILD_DIR "/plugins/tiny.so"}};
  const std::string truncated = file("cut.so", read_file(libraries[0].second).substr(0, 4096));
  for (const std::string kind : {"builtin:", "gcc:", "libobjc2:", "objfw:", "plugin:"}) {
    const auto replay_on = [&](const std::string& library) {
      return sendcheck({"replay", "--runtime", kind + library, sound_});
    };
    EXPECT_TRUE(ends(replay_on(path("missing.so")), 2, "No such file"));
    EXPECT_TRUE(ends(replay_on(truncated), 2, "cannot load"));
    for (const auto& [own_kind, library] : libraries) {
      const Result result = replay_on(library);
      if (kind == own_kind + ':') {
        EXPECT_TRUE(ends(result, 0, "1 passed"));
      } else {
        EXPECT_TRUE(ends(result, 2, " does not export "));
        EXPECT_TRUE(ends(result, 2, "--runtime " + own_kind + ":PATH"));
      }
    }
  }
  for (const char* other : {"check", "fuzz", "props"}) {
    EXPECT_TRUE(ends(sendcheck({other, "--runtime", "builtin:" + libraries[1].second}), 2,
                     " does not export "));
  }
}

TEST_F(Plugins, AnInstrumentedLibraryGuidesTheSearchFromItsForks) {
  const std::string covered = example_with("-fsanitize=fuzzer-no-link");
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", covered, sound_}), 0, "1 passed"));
  EXPECT_TRUE(ends(sendcheck({"fuzz", "--runtime", covered, "--runs", "100", "--seed", "1",
                              "--no-seeds", "--out", path("out")}),
                   0, "0 findings"));

  const auto edges = [&](const std::string& runtime) {
    const std::string log =
        run({"env", "SENDCHECK_RUNTIME=" + runtime, hosted, "-runs=300", "-seed=1"}).output;
    const std::size_t last = log.rfind("cov: ");
    return last == std::string::npos ? 0 : std::stoi(log.substr(last + 5));
  };
  EXPECT_EQ(edges(tiny), 0);
  EXPECT_GT(edges(covered), 30);
}

TEST_F(Plugins, MisbehaviourFailsOneScenarioAndTheNextStillRuns) {
  for (const auto& [fault, words] : {std::pair{"crash", "last words"},
                                     {"exit", "crashes (exit code 0)"},
                                     {"_exit", "crashes (exit code 0)"},
                                     {"fork", "leaves a process behind"},
                                     {"daemon", "leaves a process behind"},
                                     {"spawn", "leaves a process behind"},
                                     {"spin", "hangs"},
                                     {"stop", "hangs"},
                                     {"spew", "hangs"}}) {
    const Result result = replay(fault);
    EXPECT_TRUE(ends(result, 1, words)) << fault;
    EXPECT_TRUE(ends(result, 1, "1 passed, 1 failed")) << fault;
    EXPECT_LT(result.output.size(), 10'000U) << fault;
  }
}

TEST_F(Plugins, OutputAndATidyHelperAreNoFindings) {
  EXPECT_TRUE(ends(replay("chatter"), 0, "2 passed"));
  EXPECT_TRUE(ends(replay("helper"), 0, "2 passed"));
}

TEST_F(Plugins, FuzzingGoesOnAfterMisbehaviour) {
  for (const auto& [fault, kind] :
       {std::pair{"crash", "crash"}, {"exit", "crash"}, {"fork", "crash"}, {"spew", "hang"}}) {
    const std::string out = path(fault);
    const Result result =
        run(command(fault, {"fuzz", "--runs", "150", "--seed", "1", "--no-seeds", "--out", out}));
    ASSERT_TRUE(ends(result, 1, std::string("FAILED    ") + kind)) << fault;
    const std::string report = read_file(out + "/report.json");
    EXPECT_NE(report.find("\"troubles\": []"), std::string::npos) << report;
    EXPECT_EQ(report.find("\"flaky\": true"), std::string::npos) << report;
  }
}

TEST_F(Plugins, NoProcessOutlivesASignal) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    Child replaying(Command{command("brood", {"replay", replacing_}), {}, path("log")});
    // The tool, the scenario's fork, the daemon and the program.
    ASSERT_TRUE(eventually([&] { return processes() == 4; }));
    replaying.send(signal);
    replaying.wait();
    EXPECT_TRUE(eventually([&] { return processes() == 0; })) << signal;
  }
  Child fuzzing(Command{command("brood", {"fuzz", "--seed", "1", "--out", path("out")}),
                        {"TMPDIR=" + path("")},
                        path("log")});
  // The same, and the job between the first two.
  ASSERT_TRUE(eventually([&] { return processes() >= 5; }));
  fuzzing.send(SIGKILL);
}

} // namespace
} // namespace sendcheck::cli
