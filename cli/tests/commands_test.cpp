#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {

class Commands : public ToolTest {
protected:
  /// Also writes each report, as r.xml, r.json, r.md and r.html.
  Result reporting(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--junit", path("r.xml"), "--json", path("r.json"),
                                       "--markdown", path("r.md"), "--html", path("r.html")});
    return sendcheck(std::move(arguments));
  }

  [[nodiscard]] testing::AssertionResult has(const std::string& name, std::string_view text) const {
    return ends({0, read_file(path(name))}, 0, text);
  }
};

TEST_F(Commands, CheckPasses) {
  const Result result = reporting({"check", "--out", path("out")});
  EXPECT_TRUE(ends(result, 0, "proofs       ok"));
  EXPECT_FALSE(std::filesystem::exists(path("out")));
  EXPECT_LE(lines(result.output), 10);
  EXPECT_EQ(result.output.find('\033'), std::string::npos);
  EXPECT_TRUE(has("r.xml", "first-duplicate-wins.scn"));
  EXPECT_TRUE(has("r.json", "\"discharged_by\": \"tested by"));
  // The proofs' assumptions name these.
  for (const std::string property :
       {"sort-stability", "cache-invariants", "runtime-against-model"}) {
    EXPECT_TRUE(has("r.json", "`" + property + "`"));
    EXPECT_TRUE(has("r.xml", "name=\"" + property));
  }
  EXPECT_TRUE(has("r.md", "| proofs | ✅ passed |"));
  for (const char* part : {"</b> features", "</b> edges of the runtime", "Category order",
                           "<td>the keys are sorted"}) {
    EXPECT_TRUE(has("r.html", part));
  }
}

TEST_F(Commands, ProveWritesItsQueries) {
  const Result result = sendcheck({"prove", "--smt2", path("queries")});
  ASSERT_TRUE(ends(result, 0, "5 passed"));
#ifdef __x86_64__
  EXPECT_TRUE(ends(result, 0, "an image's objc_msgSend"));
#endif
  for (const std::string name :
       {"sendcheck_find_method", "sendcheck_find_method_branchless", "cache-probe", "categories"}) {
    EXPECT_TRUE(has("queries/" + name + ".smt2", "(set-info :status unsat)"));
  }
}

TEST_F(Commands, AnUnmetExpectationIsExit1) {
  const std::string scenario = file("a.scn", "class A -m=f\nsend A -m => g\n");
  EXPECT_TRUE(ends(sendcheck({"replay", scenario}), 1, scenario + ":2:1: the expectation is not"));
  EXPECT_TRUE(ends(sendcheck({"minimize", scenario}), 2, "no failure to minimize"));
}

TEST_F(Commands, BadInputIsExit2) {
  const std::string cycle = file("a.scn", "class R\nclass A : R\n  reparent A : A\n");
  EXPECT_TRUE(ends(sendcheck({"replay", cycle}), 2, cycle + ":3:3: superclass cycle"));
  EXPECT_TRUE(ends(sendcheck({"replay", path("missing.scn")}), 2, "No such file"));
  EXPECT_TRUE(ends(sendcheck({"replay", file("empty/notes.txt", "")}), 2, "has no steps"));
  EXPECT_TRUE(ends(sendcheck({"replay", path("empty")}), 2, "holds no .scn file"));
  EXPECT_TRUE(ends(sendcheck({"replay", "--runtime", "other", cycle}), 2, "unknown runtime"));
  EXPECT_TRUE(ends(sendcheck({"fuzz", "--runtime", "builtin:" + cycle}), 2, "cannot load"));
  EXPECT_TRUE(ends(sendcheck({"fuzz", "--jobs", "0"}), 2, "--jobs"));
  EXPECT_TRUE(ends(sendcheck({}), 2, "Usage"));
}

TEST_F(Commands, AFailureIsShownInFullAndItsNamesStayText) {
  const std::string scenario =
      file("<i>\033`.scn", "class <b>&\xff\u202e*/\nsend <b>&\xff\u202e*/ -```\n"
                           "category <b>&\xff\u202e*/ -```=f\nsend <b>&\xff\u202e*/ -```\n");
  const std::string runtime = mutant("category-does-not-flush");
  ASSERT_EQ(reporting({"replay", scenario, "--runtime", runtime}).exit_code, 1);
  for (const char* report : {"r.xml", "r.json", "r.md", "r.html"}) {
    EXPECT_EQ(read_file(path(report)).find_first_of("\033\xff"), std::string::npos) << report;
    EXPECT_FALSE(has(report, "\u202e")) << report;
  }
  EXPECT_TRUE(has("r.xml", R"(send &lt;b&gt;&amp;\xff\u202e*/ -```)"));
  EXPECT_TRUE(has("r.json", R"(send <b>&\\xff\\u202e*/ -```)"));
  EXPECT_TRUE(has("r.md", "<i>\\x1b`.scn ``\n\n````text\n"));
  EXPECT_FALSE(has("r.html", "<i>") || has("r.html", "<b>&"));
  for (const char* part :
       {R"(<mark>send &lt;b&gt;&amp;\xff)", "runs f</td>", "is forwarded</td>", "Rule 32",
        "data:image/svg+xml,", "fails as the scenario does", "int main("}) {
    EXPECT_TRUE(has("r.html", part));
  }
}

TEST_F(Commands, ARefusalReplacesTheReportsOfAPassAndMarkdownAppends) {
  ASSERT_EQ(reporting({"replay", file("good/a.scn", "class A\n")}).exit_code, 0);
  EXPECT_TRUE(has("r.json", "\"exit_code\": 0"));
  ASSERT_EQ(reporting({"replay", "--runtime", "other", path("good")}).exit_code, 2);
  EXPECT_TRUE(has("r.json", "\"exit_code\": 2"));
  EXPECT_TRUE(has("r.xml", "<error message=\"unknown runtime"));
  EXPECT_TRUE(has("r.html", "sendcheck replay: refused"));
  EXPECT_TRUE(has("r.md", "✅ passed") && has("r.md", "❌ refused"));
  EXPECT_TRUE(ends(sendcheck({"replay", path("good"), "--json", path("good/a.scn/r.json")}), 3,
                   "cannot write"));
}

TEST_F(Commands, AScenarioOf300MBIsRefusedWithin2GB) {
  const std::string scenario = file("big.scn", "class A\n#");
  std::filesystem::resize_file(scenario, 300'000'000);
  EXPECT_TRUE(ends(run({"prlimit", "--as=2000000000", "--cpu=10", tool, "replay", scenario}), 2,
                   "limit of 128 MiB"));
}

TEST_F(Commands, EachHasAnExample) {
  for (const std::string command :
       {"check", "replay", "fuzz", "minimize", "export", "props", "prove", "corpus"}) {
    EXPECT_TRUE(ends(sendcheck({command, "--help"}), 0, "Example: sendcheck " + command));
  }
  for (const std::string command : {"merge", "keep"}) {
    EXPECT_TRUE(
        ends(sendcheck({"corpus", command, "--help"}), 0, "Example: sendcheck corpus " + command));
  }
  EXPECT_TRUE(ends(sendcheck({"--help"}), 0, "Example: sendcheck"));
  EXPECT_TRUE(ends(sendcheck({"--version"}), 0, "sendcheck "));
}

TEST_F(Commands, AnInterruptedRunIsUndecidedAndStillReports) {
  const Result result = run({"timeout", "--preserve-status", "--signal=INT", "2", tool, "fuzz",
                             "--time", "600", "--out", path("out")});
  EXPECT_TRUE(ends(result, 3, "interrupted"));
  EXPECT_TRUE(has("out/report.json", "\"interrupted\": true"));
  EXPECT_TRUE(has("out/report.html", "sendcheck fuzz: undecided"));
}

} // namespace
} // namespace sendcheck::cli
