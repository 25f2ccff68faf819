// Every scenario is accounted for, and a run that checked nothing is undecided.
#include "cli/tests/faulty.h"

#include <nlohmann/json.hpp>

namespace sendcheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* tiny = "plugin:" BUILD_DIR "/plugins/tiny.so";

class Account : public FaultyPluginTest {
protected:
  [[nodiscard]] nlohmann::json report() const {
    return nlohmann::json::parse(read_file(path("out/report.json")));
  }

  /// A copy of the tool, whose fuzz targets are this shell script.
  [[nodiscard]] std::string tool_with_target(const std::string& script) const {
    fs::create_directories(path("prefix/bin"));
    fs::copy(tool, path("prefix/bin"), fs::copy_options::skip_existing);
    for (const std::string part : {"lib", "share"}) {
      fs::remove(path("prefix/" + part));
      fs::create_directory_symlink(BUILD_DIR "/" + part, path("prefix/" + part));
    }
    for (const std::string target : {"dispatch", "hosted", "parser", "search"}) {
      fs::permissions(
          file("prefix/libexec/sendcheck/fuzz-" + target, "#!/bin/sh\n" + script + '\n'),
          fs::perms::owner_all);
    }
    return path("prefix/bin/sendcheck");
  }
};

TEST_F(Account, ASlowStartIsNoHang) {
  const auto fuzz = [&](const std::vector<std::string>& faults) {
    return sendcheck({"fuzz", "--runtime", faulty_plugin(faults), "--runs", "40", "--seed", "1",
                      "--stop-at-first", "--out", path("out")});
  };
  EXPECT_TRUE(ends(fuzz({"START_MS=50"}), 0, "40 passed, 0 new"));
  EXPECT_TRUE(
      ends(sendcheck({"fuzz", "--runtime", faulty_plugin({"START_MS=50", "STALE_CACHE"}), "--runs",
                      "300", "--seed", "1", "--stop-at-first", "--out", path("stale")}),
           1, "wrong-attach-afteruse-subclass"));
}

TEST_F(Account, RunsCountsScenariosAndTheCountsAddUp) {
  ASSERT_TRUE(ends(sendcheck({"fuzz", "--runtime", tiny, "--runs", "801", "--jobs", "2", "--seed",
                              "1", "--out", path("out")}),
                   0, "801 passed"));
  EXPECT_EQ(report()["scenarios"], 801);

  ASSERT_EQ(fuzz_briefly(faulty_plugin({"FORWARD_NIL_SELF", "STALE_CACHE"}),
                         {"--known", file("known.scn", "class A\nsend A -m  => forward(A)\n")})
                .exit_code,
            1);
  const nlohmann::json account = report()["account"];
  int sum = 0;
  for (const char* part : {"passed", "new", "excused", "lacking"}) {
    EXPECT_GT(account[part], 0) << part;
    sum += account[part].get<int>();
  }
  EXPECT_EQ(account["total"], sum);
  EXPECT_EQ(sum - account["lacking"].get<int>(), 300);
  EXPECT_EQ(report()["known"][0]["excused"], account["excused"]);
}

TEST_F(Account, TheRunsThatWereLeftAreNamed) {
  EXPECT_TRUE(ends(sendcheck({"fuzz", "--runtime", tiny, "--runs", "99999999", "--time", "1",
                              "--out", path("out")}),
                   0, "runs were left, as its time was up"));
}

TEST_F(Account, ATargetThatDoesNoWorkIsUndecided) {
  for (const char* script : {"exit 0", "exit 1", "kill -KILL $$"}) {
    EXPECT_TRUE(ends(run({tool_with_target(script), "fuzz", "--runs", "10", "--out", path("out")}),
                     3, "the fuzz target did not start"));
  }
}

TEST_F(Account, ATargetThatNeverStartsIsUndecided) {
  const std::string stuck = tool_with_target("trap '' USR1; exec sleep 100");
  Child timed(
      Command{{stuck, "fuzz", "--time", "2", "--out", path("timed")}, {}, path("timed.log")});
  EXPECT_TRUE(ends(run({stuck, "fuzz", "--runs", "10", "--out", path("out")}), 3, "did not start"));
  EXPECT_EQ(timed.wait().exit_code, 3);
  EXPECT_NE(read_file(path("timed.log")).find("did not start"), std::string::npos);
}

TEST_F(Account, APauseOfTheWholeRunIsNoHang) {
  // The tool's own children have process groups of their own, so each descendant is sought.
  const std::string script = R"(
    all() { echo "$1"; for child in $(cat /proc/"$1"/task/*/children); do all "$child"; done; }
    "$@" & tool=$!
    for pause in 1.5 6; do
      sleep 0.4; kill -STOP $tool; pids=$(all $tool); kill -STOP $pids; sleep $pause; kill -CONT $pids
    done 2>/dev/null
    wait $tool)";
  EXPECT_TRUE(ends(run({"bash", "-c", script, "bash", tool, "fuzz", "--runtime", tiny, "--runs",
                        "3000", "--seed", "1", "--out", path("out")}),
                   0, "3000 passed"));
}

TEST_F(Account, ARuntimeThatCrashesAsItStartsIsNeverExcused) {
  const std::string broken = faulty_plugin({"START_MS=(abort(),1)"});
  const std::string scenario = file("a.scn", "class A\nsend A -m\n");
  for (const auto& [flag, excuse] : {std::pair{"--known", scenario}, {"--baseline", broken}}) {
    EXPECT_NE(fuzz_briefly(broken, {flag, excuse, "--stop-at-first"}).exit_code, 0) << flag;
    EXPECT_NE(sendcheck({"replay", scenario, "--runtime", broken, flag, excuse}).exit_code, 0)
        << flag;
  }
}

TEST_F(Account, ALinkedFolderIsFollowedAndADeadLinkRefused) {
  (void)file("in/good.scn", "class A\n");
  (void)file("elsewhere/bad.scn", "class A -m=f\nsend A -m  => forward\n");
  fs::create_directory_symlink(path("elsewhere"), path("in/linked"));
  fs::create_directory_symlink(path("in"), path("in/ring"));
  EXPECT_TRUE(ends(sendcheck({"replay", path("in")}), 1, "1 passed, 1 failed"));
  fs::remove_all(path("elsewhere"));
  EXPECT_TRUE(ends(sendcheck({"replay", path("in")}), 2, "linked: the link leads nowhere"));
}

TEST_F(Account, AStoredScenarioIsRunWhateverItsSize) {
  std::string large = "class A -m=f\nclass B : A\nclass C : B\nsend C -m\n";
  large += '#' + std::string(1 << 20, ' ') + "\nadd B -m=g\nsend C -m\n";
  (void)file("corpus/large.scn", large);
  (void)file("corpus/notes", "no scenario");
  const Result result =
      sendcheck({"fuzz", "--runtime", faulty_plugin({"STALE_CACHE"}), "--runs", "1", "--seed", "1",
                 "--no-seeds", "--corpus", path("corpus"), "--out", path("out")});
  EXPECT_TRUE(ends(result, 1, "wrong-attach"));
  EXPECT_TRUE(ends(result, 1, "it was not run"));
}

TEST_F(Account, ALimitOnMemoryWorksOrIsNamed) {
  const std::string scenario = file("a.scn", "class A -m=f\nsend A -m  => f\n");
  for (const char* limit : {"--as=1024000000", "--as=300000000"}) {
    for (const char* runtime : {"builtin", tiny}) {
      const Result result = run({"prlimit", limit, tool, "replay", scenario, "--runtime", runtime});
      EXPECT_TRUE(result.exit_code == 0 ? ends(result, 0, "1 passed")
                                        : ends(result, 3, "ulimit -v"));
    }
    const Result fuzzed =
        run({"prlimit", limit, tool, "fuzz", "--runs", "10", "--out", path("out")});
    EXPECT_EQ(fuzzed.exit_code, 3) << fuzzed.output; // The sanitizer needs terabytes.
  }
}

} // namespace
} // namespace sendcheck::cli
