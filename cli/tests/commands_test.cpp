#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {

using Commands = ToolTest;

TEST_F(Commands, CheckPasses) {
  const Result result = sendcheck({"check", "--out", path("out"), "--junit", path("junit.xml")});
  EXPECT_TRUE(ends(result, 0, "proofs       ok"));
  EXPECT_FALSE(std::filesystem::exists(path("out")));
  EXPECT_NE(read_file(path("junit.xml")).find("first-duplicate-wins.scn"), std::string::npos);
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

TEST_F(Commands, NamesStayTextInJUnit) {
  const std::string scenario = file("a.scn", "class <b>&\xff -m=f\nsend <b>&\xff -m => g\n");
  EXPECT_EQ(sendcheck({"replay", scenario, "--junit", path("junit.xml")}).exit_code, 1);
  EXPECT_NE(read_file(path("junit.xml")).find("send &lt;b&gt;&amp;\\xff -m"), std::string::npos);
}

TEST_F(Commands, AnInterruptedRunIsUndecidedAndStillReports) {
  const std::string tool = BUILD_DIR "/bin/sendcheck";
  const Result result = run({"timeout", "--preserve-status", "--signal=INT", "2", tool, "fuzz",
                             "--time", "600", "--out", path("out")});
  EXPECT_TRUE(ends(result, 3, "interrupted"));
  EXPECT_TRUE(std::filesystem::exists(path("out/report.json")));
}

} // namespace
} // namespace sendcheck::cli
