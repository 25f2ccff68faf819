// Each checker can fail: runtimes with a patch from fuzz/mutants are caught.
#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {

class SeededFault : public ToolTest {
protected:
  void expect_fuzzer_finds(const std::string& name, const std::string& symptom,
                           std::ptrdiff_t most_steps) const {
    const Result result = sendcheck({"fuzz", "--runtime", mutant(name), "--runs", "150", "--seed",
                                     "1", "--no-seeds", "--out", path("out")});
    ASSERT_TRUE(ends(result, 1, symptom));
    for (const std::string& minimal : findings(path("out"))) {
      EXPECT_LE(lines(read_file(minimal)), most_steps) << read_file(minimal);
      EXPECT_EQ(sendcheck({"replay", "--runtime", mutant(name), minimal}).exit_code, 1);
      EXPECT_EQ(sendcheck({"replay", minimal}).exit_code, 0);
    }
  }
};

TEST_F(SeededFault, NoRewindFailsTheFuzzer) {
  expect_fuzzer_finds("search-does-not-rewind", "wrong-duplicate", 3);
}

TEST_F(SeededFault, NoRewindFailsTheProperties) {
  EXPECT_TRUE(
      ends(sendcheck({"props", "--runtime", mutant("search-does-not-rewind")}), 1, "FAILED"));
}

TEST_F(SeededFault, NoRewindIsRefuted) {
  EXPECT_TRUE(
      ends(sendcheck({"prove", "--runtime", mutant("search-does-not-rewind")}), 1, "[1, 1]"));
}

TEST_F(SeededFault, NoCategoryFlushFailsTheFuzzer) {
  expect_fuzzer_finds("category-does-not-flush", "category-afteruse", 5);
}

TEST_F(SeededFault, ACrashIsFoundAndMinimized) {
  expect_fuzzer_finds("replace-assumes-own-method", "SIGSEGV", 2);
}

TEST_F(SeededFault, AHangIsMinimized) {
  const std::string scenario =
      file("a.scn", "class R\nclass X : R -a=f -b=g\nsend X -a\nadd X -b=h\nflush R\nsend X -b\n");
  const Result result = sendcheck({"minimize", "--runtime", mutant("failed-add-keeps-lock"),
                                   scenario, "-o", path("small.scn")});
  EXPECT_TRUE(ends(result, 0, "the runtime hangs"));
  EXPECT_LE(lines(read_file(path("small.scn"))), 3);
}

} // namespace
} // namespace sendcheck::cli
