// The samples in version1/ are as commit b2295d4 wrote or shipped them, and must never change.
#include "cli/tests/faulty.h"

#include <nlohmann/json.hpp>

namespace sendcheck::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Version1 : public FaultyPluginTest {
protected:
  Version1() { fs::copy(TESTS_DIR "/version1", path(""), fs::copy_options::recursive); }

  /// The example plugin, built against the header of its own day.
  [[nodiscard]] std::string plugin(const std::string& flag) const {
    EXPECT_TRUE(ends(run({C_COMPILER, "-shared", "-fPIC", "-I", path("plugin"), flag,
                          path("plugin/tiny_runtime.c"), "-o", path(flag + ".so")}),
                     0, ""));
    return "plugin:" + path(flag + ".so");
  }

  Result fuzz_knowing(const std::string& runtime, const std::string& known) const {
    return sendcheck({"fuzz", "--runtime", runtime, "--runs", "300", "--seed", "2", "--known",
                      known, "--stop-at-first", "--out", path("new")});
  }

  static void expect_fields(const Json& old, const Json& now, const std::string& where) {
    if (old.is_array() && !old.empty() && !now.empty()) {
      expect_fields(old.front(), now.front(), where + "[]");
    }
    if (!old.is_object()) {
      return;
    }
    for (const auto& [key, value] : old.items()) {
      ASSERT_TRUE(now.contains(key)) << where << '.' << key;
      expect_fields(value, now[key], where + '.' + key);
    }
  }

  const std::string finding_ = "wrong-attach-afteruse-subclass-overriding";
};

TEST_F(Version1, APluginWorksUnchanged) {
  EXPECT_TRUE(ends(fuzz_briefly(plugin("-DSOUND")), 0, "300 passed"));
}

TEST_F(Version1, AnOutputFolderIsResumedAndItsReportsKeepTheirFields) {
  const Json old_report = Json::parse(read_file(path("out/report.json")));
  const std::string minimal = read_file(path("out/findings/" + finding_ + "/minimal.scn"));
  EXPECT_TRUE(
      ends(sendcheck({"fuzz", "--runtime", plugin("-DSTALE_CACHE"), "--runs", "200", "--seed", "1",
                      "--no-seeds", "--out", path("out"), "--json", path("now.json")}),
           1, "6 inputs resumed"));
  EXPECT_EQ(read_file(path("out/findings/" + finding_ + "/minimal.scn")), minimal);
  expect_fields(old_report, Json::parse(read_file(path("out/report.json"))), "report.json");
  expect_fields(Json::parse(read_file(path("report.json"))),
                Json::parse(read_file(path("now.json"))), "--json");
}

TEST_F(Version1, FindingsExcuseTheirOwnDefectAndNoOtherBeforeAndAfterAnUpgrade) {
  const std::string stale = plugin("-DSTALE_CACHE");
  for (const std::string& known : {path("kept"), path("out/findings")}) {
    EXPECT_TRUE(ends(fuzz_knowing(stale, known), 0, "corpus upgrade"));
    EXPECT_TRUE(ends(fuzz_knowing(faulty_plugin({"ALWAYS_CRASH"}), known), 1, "excuses nothing"));
    EXPECT_TRUE(
        ends(sendcheck({"corpus", "upgrade", known, "--runtime", faulty_plugin({"NEVER_FINDS"})}),
             1, "gets no record"));
    EXPECT_TRUE(
        ends(sendcheck({"corpus", "upgrade", known, "--runtime", "builtin"}), 2, "no entry fails"));

    EXPECT_TRUE(
        ends(sendcheck({"corpus", "upgrade", known, "--runtime", stale}), 0, "now has a record"));
    EXPECT_TRUE(ends(sendcheck({"corpus", "upgrade", known, "--runtime", stale}), 0,
                     "has a record already"));
    const Result upgraded = fuzz_knowing(stale, known);
    EXPECT_TRUE(ends(upgraded, 0, "still fails"));
    EXPECT_EQ(upgraded.output.find("corpus upgrade"), std::string::npos);
    EXPECT_EQ(fuzz_knowing(faulty_plugin({"STALE_CACHE", "REPLACE_NOOP"}), known).exit_code, 1);
  }
}

TEST_F(Version1, KeepingAFindingGivesTheSameFile) {
  ASSERT_EQ(sendcheck({"corpus", "keep", path("out/findings"), path("again")}).exit_code, 0);
  EXPECT_EQ(read_file(path("again/" + finding_ + ".scn")),
            read_file(path("kept/" + finding_ + ".scn")));
}

TEST_F(Version1, TheShippedListsOpenAndGccsStillExcuses) {
  EXPECT_TRUE(ends(sendcheck({"replay", path("known")}), 0, "31 passed"));
  const Result result = fuzz_knowing("gcc", path("known/gcc"));
  EXPECT_NE(result.output.find("new-imp-misses-subclass.scn still fails"), std::string::npos);
  // A run now reaches defects that this list never had. Each of those must be in today's.
  for (const std::string& minimal :
       result.exit_code == 0 ? std::vector<std::string>() : findings(path("new"))) {
    const std::string today = BUILD_DIR "/share/sendcheck/corpus/known/gcc";
    EXPECT_TRUE(
        ends(sendcheck({"replay", "--runtime", "gcc", "--known", today, minimal}), 0, "1 excused"))
        << minimal;
    EXPECT_TRUE(minimal.find("allocated") != std::string::npos ||
                minimal.find("load") != std::string::npos ||
                minimal.find("methods") != std::string::npos ||
                minimal.find("throw") != std::string::npos)
        << minimal;
  }
  EXPECT_EQ(result.output.find("excuses nothing"), std::string::npos);
}

} // namespace
} // namespace sendcheck::cli
