// What a command writes arrives or is an error, outlives no later run, and destroys no input.
#include "cli/tests/tool.h"

#include <csignal>
#include <thread>

namespace sendcheck::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

class Outputs : public ToolTest {
protected:
  Result redirected(const std::string& redirection, Words arguments) const {
    arguments.insert(arguments.begin(), {"sh", "-c", "exec \"$@\" " + redirection, "sh", tool});
    return run(std::move(arguments));
  }

  [[nodiscard]] bool has(const std::string& name, std::string_view text) const {
    return fs::exists(path(name)) && read_file(path(name)).find(text) != std::string::npos;
  }

  const std::string text_ = "class A\nsend A -m\ncategory A -m=f\nsend A -m\n";
  const std::string scenario_ = file("in/a.scn", text_);
  const std::string faulty_ = mutant("category-does-not-flush");
};

TEST_F(Outputs, AFailedWriteIsAnErrorInEveryCommand) {
  for (const Words& command :
       {Words{"minimize", scenario_, "--runtime", faulty_},
        {"export", "--objc", scenario_},
        {"replay", scenario_},
        {"fuzz", "--runs", "5", "--out", path("out")},
        {"prove", "--binary", std::string(BUILD_DIR "/lib/libsendcheck-objc.so"), "--symbol",
         "sendcheck_find_method", "--stride", "24"},
        {"corpus", "keep", scenario_, path("kept")},
        {"corpus", "merge", path("merged"), path("in")},
        {"--version"},
        {"replay", "--help"}}) {
    for (const char* redirection : {">/dev/full", ">&-"}) {
      EXPECT_TRUE(ends(redirected(redirection, command), 3, "cannot write to standard output"))
          << command.front() << redirection;
    }
  }
  EXPECT_TRUE(ends(sendcheck({"export", "--objc", scenario_, "-o", "/dev/full"}), 3, "No space"));
  EXPECT_TRUE(ends(sendcheck({"replay", scenario_, "--junit", "/dev/full"}), 3, "No space"));
  EXPECT_EQ(redirected(">/dev/full", {"replay", scenario_, "--json", path("r.json")}).exit_code, 3);
  EXPECT_TRUE(has("r.json", "\"exit_code\": 3"));
  EXPECT_EQ(redirected(">/dev/full", {"replay", scenario_, "--runtime", faulty_}).exit_code, 1);
}

TEST_F(Outputs, NoEarlierReportOutlivesTheStartOfARun) {
  const Words reports{"--out",       path("out"), "--json",       path("r.json"), "--junit",
                      path("r.xml"), "--html",    path("r.html"), "--markdown",   path("r.md")};
  for (const int signal : {SIGTERM, SIGKILL}) {
    Words earlier{"fuzz", "--runs", "5"}, stopped{tool, "check"};
    earlier.insert(earlier.end(), reports.begin(), reports.end());
    stopped.insert(stopped.end(), reports.begin(), reports.end());
    fs::remove(path("r.md"));
    ASSERT_EQ(sendcheck(earlier).exit_code, 0);
    ASSERT_TRUE(has("r.json", "\"exit_code\": 0") && !has("r.md", "not finished"));

    Child child(Command{stopped, {"TMPDIR=" + path("")}, path("check.log")});
    for (int tries = 0; tries < 6000 && fs::exists(path("out/report.html")); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    child.send(signal);
    EXPECT_FALSE(child.wait().succeeded());
    EXPECT_FALSE(fs::exists(path("out/report.json")));
    for (const char* report : {"r.json", "r.xml", "r.html", "r.md"}) {
      EXPECT_TRUE(has(report, "the run has not finished")) << report;
    }
  }
}

TEST_F(Outputs, AUsageErrorReplacesAnEarlierReport) {
  (void)file("r.json", "passed");
  EXPECT_EQ(sendcheck({"fuzz", "--runs", "many", "--json", path("r.json")}).exit_code, 2);
  EXPECT_TRUE(has("r.json", "\"exit_code\": 2"));
}

TEST_F(Outputs, AScenarioOrLibraryIsNeverOverwritten) {
  const std::string other = file("b.scn", text_);
  const std::string artifact = file("crash-1a2b", text_);
  fs::create_symlink(scenario_, path("link.html"));
  fs::copy(BUILD_DIR "/plugins/tiny.so", path("tiny.so"));
  for (const std::string& victim :
       {scenario_, other, artifact, path("link.html"), path("tiny.so")}) {
    const std::string before = read_file(victim);
    for (const Words& command : {Words{"replay", "--html", victim, scenario_},
                                 {"replay", "--markdown", victim, scenario_},
                                 {"fuzz", "--junit", victim},
                                 {"export", "--objc", scenario_, "-o", victim}}) {
      EXPECT_TRUE(ends(sendcheck(command), 2, "would overwrite"));
    }
    EXPECT_EQ(sendcheck({"replay", "--json", victim}).exit_code, 2);
    EXPECT_EQ(read_file(victim), before);
  }
  EXPECT_TRUE(ends(sendcheck({"minimize", scenario_, "--runtime", faulty_, "-o", path("tiny.so")}),
                   2, "would overwrite"));
}

TEST_F(Outputs, TwoReportsCannotShareAFile) {
  EXPECT_TRUE(ends(sendcheck({"replay", scenario_, "--json", path("r"), "--html", path("in/../r")}),
                   2, "--json and --html both name"));
}

TEST_F(Outputs, EvidenceKeepsTheScenarioThatItReplaces) {
  const std::string earlier = file("finding/minimal.scn", "class Unused\n" + text_);
  ASSERT_EQ(sendcheck({"minimize", earlier, "--runtime", faulty_, "--evidence", path("finding")})
                .exit_code,
            0);
  EXPECT_FALSE(has("finding/minimal.scn", "Unused"));
  EXPECT_EQ(run({"grep", "-rq", "Unused", path("finding")}).exit_code, 0);
}

} // namespace
} // namespace sendcheck::cli
