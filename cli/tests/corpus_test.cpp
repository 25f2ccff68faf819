// Stored scenarios and findings survive whatever ends a run, and the corpus commands lose none.
#include "cli/tests/tool.h"

#include <csignal>
#include <map>
#include <random>

namespace sendcheck::cli {
namespace {

namespace fs = std::filesystem;
using Contents = std::map<fs::path, std::string>;

const std::string faulty = "category-does-not-flush";
const std::string stale_category = "class A\nsend A -m\ncategory A -m=f\nsend A -m  => f\n";

class Corpus : public ToolTest {
protected:
  /// Every file below a folder, but for drafts.
  [[nodiscard]] Contents contents(const std::string& folder) const {
    Contents files;
    std::error_code missing;
    for (const auto& entry : fs::recursive_directory_iterator(path(folder), missing)) {
      if (entry.is_regular_file() && !entry.path().filename().native().starts_with('.')) {
        files[entry.path()] = read_file(entry);
      }
    }
    return files;
  }

  [[nodiscard]] Command fuzz(const std::string& runs, int seed) const {
    return {{tool, "fuzz", "--runtime", mutant(faulty), "--no-seeds", "--runs", runs, "--seed",
             std::to_string(seed), "--out", path("out")},
            {"TMPDIR=" + path("")},
            path("log" + std::to_string(seed))};
  }

  /// Under a name that a fuzzer could have given it.
  [[nodiscard]] std::string fuzzed(const std::string& folder, char digit,
                                   std::string_view text) const {
    return file(folder + '/' + std::string(40, digit), text);
  }

  void expect_whole() const {
    const std::string count = std::to_string(contents("out/corpus").size());
    EXPECT_TRUE(ends(sendcheck({"replay", path("out/corpus")}), 0, ' ' + count + " passed"));
    for (const fs::path minimal : findings(path("out"))) {
      EXPECT_EQ(sendcheck({"replay", "--runtime", mutant(faulty), minimal}).exit_code, 1);
      EXPECT_EQ(sendcheck({"replay", minimal}).exit_code, 0);
    }
  }
};

TEST_F(Corpus, SurvivesKillsAndResumes) {
  (void)file("out/corpus/fails.scn", stale_category);
  ASSERT_EQ(Child(fuzz("40", 1)).wait().exit_code, 1);
  std::mt19937 random(1);
  for (int seed = 2; seed < 6; ++seed) {
    const Contents before = contents("out/corpus");
    Child child(fuzz("1000000", seed));
    ASSERT_FALSE(child.wait_for(std::chrono::milliseconds(random() % 1500)));
    child.send(SIGKILL);
    child.wait();
    EXPECT_TRUE(std::ranges::includes(contents("out/corpus"), before));
  }
  expect_whole();
  const std::string count = std::to_string(contents("out/corpus").size());
  Child(fuzz("1", 6)).wait();
  EXPECT_NE(read_file(path("log6")).find(' ' + count + " inputs resumed"), std::string::npos);
}

TEST_F(Corpus, TwoRunsShareAFolder) {
  (void)file("out/corpus/fails.scn", stale_category);
  Child first(fuzz("60", 1));
  Child second(fuzz("60", 2));
  EXPECT_EQ(first.wait().exit_code, 1);
  EXPECT_EQ(second.wait().exit_code, 1);
  EXPECT_EQ((read_file(path("log1")) + read_file(path("log2"))).find("cannot"), std::string::npos);
  expect_whole();
}

TEST_F(Corpus, AFindingThatCannotBeSavedIsPrintedAndTakenUpLater) {
  const std::string obstacle = file("out/findings", "");
  ASSERT_EQ(Child(fuzz("1000000", 1)).wait().exit_code, 1);
  EXPECT_NE(read_file(path("log1")).find("(not saved)\nclass "), std::string::npos);
  EXPECT_FALSE(contents("out/untriaged").empty());

  fs::remove(obstacle);
  EXPECT_EQ(Child(fuzz("1", 2)).wait().exit_code, 1);
  EXPECT_FALSE(fs::exists(path("out/untriaged")));
  expect_whole();
}

TEST_F(Corpus, AFullDiskChangesNothing) {
  const std::string big = fuzzed("in", 'a', stale_category + '#' + std::string(9000, 'x'));
  (void)fuzzed("out", 'b', "class A\n");
  const Contents before = contents("out");
  for (std::vector<std::string> command :
       {std::vector<std::string>{"corpus", "merge", path("out"), path("in")},
        {"corpus", "keep", big, path("out")}}) {
    command.insert(command.begin(), {"prlimit", "--fsize=2000", tool});
    EXPECT_TRUE(ends(run(command), 3, "File too large"));
    EXPECT_EQ(contents("out"), before);
  }
}

TEST_F(Corpus, AFullDiskLeavesNoEarlierReport) {
  const std::string report = file("report", "passed");
  EXPECT_TRUE(ends(run({"prlimit", "--fsize=2000", tool, "replay", file("a.scn", "class A\n"),
                        "--html", report}),
                   3, "File too large"));
  EXPECT_EQ(read_file(report), "");
}

TEST_F(Corpus, MergeNeverChangesAnInput) {
  for (const char digit : {'1', '2'}) {
    (void)fuzzed("all/in", digit, "class A -m=f\nsend A -m\n");
  }
  fs::create_directory_symlink(path("all/in"), path("link"));
  const Contents before = contents("all/in");
  for (const auto& [out, in] :
       {std::pair{"all", "all/in"}, {"all", "link"}, {"all/in", "link"}, {"all/in", "all"}}) {
    const int exit_code = sendcheck({"corpus", "merge", path(out), path(in)}).exit_code;
    EXPECT_TRUE(exit_code == 0 || exit_code == 2) << out << ' ' << in;
    EXPECT_EQ(contents("all/in"), before) << out << ' ' << in;
  }
}

TEST_F(Corpus, MergePrunesOnlyWhatRanAndPassedAndAddsNothing) {
  const std::string plain = "class A -m=f\nsend A -m\n";
  const std::string deep = "class A -m=f\nclass B : A\nclass C : B\nsuper C -m\n";
  const std::string spare = fuzzed("out", '0', plain + "# covered\n");
  (void)file("out/mine.scn", plain);
  (void)file("out/mine-too.scn", plain + "# named by a person\n");
  (void)fuzzed("out", '1', plain + "sen");
  (void)fuzzed("out", '2', stale_category);
  (void)fuzzed("out", '3', "class A -m=f\nsend A -m => g\n");
  fs::create_symlink("nowhere", path("out/" + std::string(40, '4')));
  (void)fuzzed("one", '5', deep);
  (void)fuzzed("two", '6', deep);
  (void)fuzzed("two", '7', plain + "# covered too\n");
  (void)fuzzed("two", '8', stale_category + "# fails too\n");
  Contents expected = contents("out");
  expected.erase(spare);
  const Contents source = contents("two");

  const std::vector<std::string> merge{"corpus",    "merge",     "--runtime", mutant(faulty),
                                       path("out"), path("one"), path("two")};
  const Result result = sendcheck(merge);
  EXPECT_TRUE(ends(result, 0, "11 files read, 2 added, 1 removed"));
  EXPECT_TRUE(ends(result, 0, "2222 fails; kept"));
  EXPECT_TRUE(ends(result, 0, "1111:3:1: unknown step"));
  EXPECT_TRUE(std::ranges::includes(contents("out"), expected));
  EXPECT_EQ(std::ranges::count(contents("out"), deep, &Contents::value_type::second), 1);
  EXPECT_TRUE(fs::is_symlink(path("out/" + std::string(40, '4'))));
  EXPECT_EQ(contents("two"), source);
  EXPECT_TRUE(ends(sendcheck(merge), 0, "0 added, 0 removed"));
}

TEST_F(Corpus, MergeRefusesAFolderWithoutScenarios) {
  (void)file("notes/readme", "no scenario");
  EXPECT_TRUE(ends(sendcheck({"corpus", "merge", path("out"), path("notes")}), 2, "holds no scen"));
  EXPECT_TRUE(ends(sendcheck({"corpus", "merge", path("out"), path("typo")}), 2, "No such file"));
  EXPECT_TRUE(ends(sendcheck({"corpus", "merge", path("typo")}), 2, "No such file"));
}

TEST_F(Corpus, AKeptFindingIsARegressionAndReplacesNone) {
  (void)file("findings/stale/minimal.scn", stale_category);
  (void)file("findings/stale/summary.txt", "stale\n\n  breaks:   rule 32\n\n  got: output\n");
  const std::string older = file("kept/stale.scn", "class A\n");
  const std::vector<std::string> keep{"corpus", "keep", path("findings/stale/"), path("kept")};
  EXPECT_TRUE(ends(sendcheck(keep), 0, "kept as " + path("kept/stale-2.scn")));
  EXPECT_TRUE(ends(sendcheck(keep), 0, "already kept"));
  EXPECT_EQ(contents("kept"),
            (Contents{{older, "class A\n"},
                      {path("kept/stale-2.scn"), "# breaks:   rule 32\n" + stale_category}}));
  EXPECT_EQ(sendcheck({"replay", path("kept"), "--runtime", mutant(faulty)}).exit_code, 1);
  EXPECT_TRUE(
      ends(sendcheck({"corpus", "keep", file("bad.scn", "sned"), path("kept")}), 2, "sned"));
}

} // namespace
} // namespace sendcheck::cli
