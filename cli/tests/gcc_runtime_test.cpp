// The tool on a runtime with real defects: GCC's, from Debian.
#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {

namespace fs = std::filesystem;

const std::string known = BUILD_DIR "/share/sendcheck/corpus/known";

class GccRuntime : public ToolTest {
protected:
  Result on_gcc(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--runtime", "gcc"});
    return sendcheck(std::move(arguments));
  }

  Result fuzz(std::vector<std::string> more) const {
    more.insert(more.begin(),
                {"fuzz", "--runs", "400", "--seed", "1", "--no-seeds", "--out", path("out")});
    return on_gcc(std::move(more));
  }
};

TEST_F(GccRuntime, FindingsAreSmallFailThereAndPassHere) {
  ASSERT_EQ(fuzz({}).exit_code, 1);
  std::size_t steady = 0;
  for (const fs::path minimal : findings(path("out"))) {
    EXPECT_EQ(sendcheck({"replay", minimal}).exit_code, 0);
    // A load inside +load walks a freed list, so its crash needs a certain heap.
    const std::string name = minimal.parent_path().filename();
    if ((name.starts_with("crash") && name.find("-load") != std::string::npos) ||
        read_file(minimal.parent_path() / "summary.txt").find("flaky:") != std::string::npos) {
      continue;
    }
    ++steady;
    EXPECT_LE(lines(read_file(minimal)), 8) << read_file(minimal);
    EXPECT_EQ(on_gcc({"replay", minimal}).exit_code, 1);
  }
  EXPECT_GE(steady, 3U);
}

TEST_F(GccRuntime, KnownDefectsDoNotFailARun) {
  const Result result = fuzz({"--known", known + "/gcc"});
  EXPECT_TRUE(ends(result, 0, "new-imp-misses-subclass.scn still fails"));
  EXPECT_EQ(result.output.find("no longer fails"), std::string::npos);
}

TEST_F(GccRuntime, ANewDefectFailsAndAFixedOneIsPointedOut) {
  const std::string fixed = file("known/fixed.scn", "class A -m=f\nsend A -m\n");
  fs::copy(known + "/gcc/replace-edits-inherited-method.scn", path("known"));
  const auto replay = [&](const std::string& scenario) {
    return on_gcc({"replay", scenario, "--known", path("known")});
  };
  const std::string disguised =
      file("a.scn", "class R -x=a -y=b\nclass S : R\nclass T : S\nsend T -y\nreplace T -x=c\n");
  EXPECT_TRUE(ends(replay(disguised), 0, fixed + " no longer fails"));
  EXPECT_TRUE(ends(replay(known + "/gcc/new-imp-misses-subclass.scn"), 1, "departs"));
}

TEST_F(GccRuntime, AKnownDefectIsRecognizedInAMessagedClass) {
  const std::string scenario =
      file("a.scn", "imp f { replace self -m=g }\nclass A +resolveInstanceMethod:=f\n"
                    "class B : A\nsend A -m\nsend B -n\n");
  EXPECT_TRUE(ends(on_gcc({"replay", scenario}), 1, "departs"));
  EXPECT_EQ(
      on_gcc({"replay", scenario, "--known", known + "/gcc/replace-edits-inherited-method.scn"})
          .exit_code,
      0);
}

TEST_F(GccRuntime, EveryKnownDefectPassesOnTheBuiltinRuntime) {
  EXPECT_TRUE(ends(sendcheck({"replay", known}), 0, " passed"));
}

TEST_F(GccRuntime, ALackingStepIsUndecidedAndGivesTheReason) {
  const std::string scenario = file("a.scn", "class A\nclass B\nclass C : A\nreparent C : B\n");
  EXPECT_TRUE(ends(on_gcc({"replay", scenario}), 3, "no class_setSuperclass"));
}

TEST_F(GccRuntime, AWrongLibraryIsNamedByItsMissingSymbol) {
  const std::string scenario = file("a.scn", "class A\n");
  const std::string library = BUILD_DIR "/lib/libsendcheck-objc.so";
  EXPECT_TRUE(ends(sendcheck({"replay", scenario, "--runtime", "libobjc2:" + library}), 2,
                   "does not export objc_msg_lookup"));
}

TEST_F(GccRuntime, ThreeThousandStepsMinimizeToFive) {
  std::string text = "class C0 -m=f\n";
  for (int index = 1; index < 1500; ++index) {
    const std::string number = std::to_string(index);
    text += "class C" + number + " : C" + std::to_string(index / 3);
    text += " -s" + std::to_string(index % 40) + "=g" + number;
    text += "\nsend C" + number + " -m\n";
  }
  text += "replace C0 -m=h\nsend C1000 -m\n";
  const Result result = on_gcc({"minimize", file("large.scn", text), "-o", path("small.scn")});
  ASSERT_TRUE(ends(result, 0, " executions"));
  EXPECT_LE(lines(read_file(path("small.scn"))), 5);
  const std::size_t count = result.output.rfind(' ', result.output.find(" executions") - 1);
  EXPECT_LE(std::stoi(result.output.substr(count)), 2000);
}

} // namespace
} // namespace sendcheck::cli
