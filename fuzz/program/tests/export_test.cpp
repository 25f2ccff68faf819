// Exports scenarios, builds them as docs/evidence.md says, and runs them.
#include "fuzz/adapters/adapters.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/generate/mutator.h"
#include "fuzz/program/export.h"
#include "fuzz/program/needs.h"
#include "scenario/printer.h"
#include "support/child.h"
#include "support/escaping.h"
#include "support/files.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace sendcheck::fuzz {
namespace {

using testing::AssertionResult;

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

reference::Profile this_machine() {
  reference::Profile profile;
  rule_out_wide_vectors(profile);
  return profile;
}

/// '|' separates lines.
std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

class Export : public testing::Test {
protected:
  std::string exported(std::string_view text) {
    write_file(path("test.scn"), text);
    return objc_program(load_scenario(path("test.scn"), {}));
  }

  AssertionResult builds(std::string_view text, const std::string& level = "-O0") {
    write_file(path("main.m"), exported(text));
    const char* script = "$(pkg-config --variable=clang sendcheck-objc) "
                         "-Wall -Wextra -Werror $1 $(pkg-config --cflags sendcheck-objc) "
                         "\"$2\" $(pkg-config --libs sendcheck-objc) -o \"$3\"";
    return ends({{"sh", "-c", script, "sh", level, path("main.m"), path("main")},
                 {"PKG_CONFIG_PATH=" BUILD_DIR "/lib/pkgconfig"}},
                0, "");
  }

  AssertionResult runs(int exit_code, std::string_view output, const std::string& preload = "") {
    return ends({{path("main")}, {"LD_PRELOAD=" + preload}}, exit_code, output);
  }

  AssertionResult agrees(std::string_view text, const std::string& level = "-O0") {
    AssertionResult result = builds(text, level);
    if (result) {
      result = runs(0, "steps agree with the model");
    }
    return result << "at " << level << ":\n" << text;
  }

  static std::string level_for(std::size_t index) { return index % 8 == 0 ? "-O2" : "-O0"; }

private:
  [[nodiscard]] std::string path(const char* name) const { return folder_.path() / name; }

  AssertionResult ends(Command command, int exit_code, std::string_view part) {
    command.output = path("log");
    const Ending ending = Child(command).wait();
    const std::string log = read_file(command.output);
    return AssertionResult(ending.signal == 0 && ending.exit_code == exit_code && holds(log, part))
           << command.arguments[0] << " ended with " << ending.describe() << ":\n"
           << log;
  }

  TemporaryFolder folder_;
};

TEST(CString, EscapesWhatCWouldReadAsSomethingElse) {
  EXPECT_EQ(c_string("a\"b\\c\n"), R"("a\"b\\c\n")");
  EXPECT_EQ(c_string("?\?\?/"), R"("?\?\?/")");
  EXPECT_EQ(c_string({"\3771\0", 3}), R"("\3771\000")");
}

TEST_F(Export, CorpusAgrees) {
  std::size_t index = 0;
  for (const auto& file : find_scenarios({CORPUS_DIR "/cases", CORPUS_DIR "/regressions"})) {
    EXPECT_TRUE(agrees(read_file(file), level_for(index++))) << file;
  }
}

TEST_F(Export, GeneratedScenariosAgree) {
  const char* setting = std::getenv("SENDCHECK_EXPORT_COUNT");
  const std::size_t count = setting != nullptr ? std::stoul(setting) : 8;
  ASSERT_GT(count, 0U);
  for (std::size_t seed = 0; seed < count; ++seed) {
    Random random(seed);
    EXPECT_TRUE(agrees(print(generate(random, this_machine())), level_for(seed)))
        << "seed " << seed;
  }
}

TEST_F(Export, GeneratedScenariosOfEachKindAgree) {
  program::Features wanted{"signatures",      "images",         "small_lists", "blocks",
                           "throws",          "counts",         "redirects",   "invokes",
                           "reports_methods", "reports_classes"};
  for (std::size_t seed = 100; seed < 5000 && !wanted.empty(); ++seed) {
    Random random(seed);
    const scenario::Scenario scenario = generate(random, this_machine());
    const program::Features needs = program::needs_of(scenario);
    if (scenario.steps.size() < 100 &&
        std::erase_if(wanted, [&](const auto& kind) { return needs.contains(kind); }) != 0) {
      EXPECT_TRUE(agrees(print(scenario))) << "seed " << seed;
    }
  }
  EXPECT_EQ(wanted, program::Features());
}

TEST_F(Export, SignaturesTakeEveryWayIn) {
  std::string text = "allocate Root|register Root|add Root +resolveInstanceMethod:=idle|";
  for (const std::string result : {"big", "longdouble", "complex", "mixed", "void"}) {
    const std::string part =
        "signature -~ ~ (int8 point longdouble big floats pair float vector128 ... double int32)|"
        "block b~|class A~ : Root -~=f~ +~=b~|class B~ : A~|send B~ -~|super B~ -~|rawsuper B~ +~|"
        "lookup B~ -~|call B~ +~|send Root -~|send nil -~|lookup nil -~|save Root -~|"
        "invoke Root -~|method B~ -~|invoke B~ -~|class C~|redirect C~ B~|send C~ -~|";
    for (const char c : part) {
      text += c == '~' ? result : std::string(1, c);
    }
  }
  EXPECT_TRUE(agrees(lines(text), "-O2"));
}

TEST_F(Export, ImagesLoadInAnyLawfulOrder) {
  const std::string text =
      lines("image|class A +load=f|category A +load=g|image|class B : A +load=h|"
            "class C +load=f|endimage");
  EXPECT_TRUE(holds(exported(text), "runs h\", 0}"));
  EXPECT_TRUE(agrees(text));
}

#ifdef __x86_64__
TEST_F(Export, DamagedArgumentFails) {
  ASSERT_TRUE(builds(lines("signature -m void (double double double double double double double "
                           "double)|class A -m=f|send A -m")));
  EXPECT_TRUE(runs(0, "3 steps agree"));
  EXPECT_TRUE(runs(1, "in a vector register", BUILD_DIR "/mutants/x86-64-miss-swaps-vectors.so"));
}
#endif

TEST_F(Export, PlainScenarioIsPlainObjectiveC) {
  const char* text = "imp early { send self -missing }\n"
                     "class A +load=loaded -m=base +make:with:=made\n"
                     "category A -m=better +load=early\n"
                     "class B : A -m=own\n"
                     "send B +make:with: => made(B)\n"
                     "super B -m => better(B)\n"
                     "super B +make:with: => made\n";
  const std::string program = exported(text);
  for (const char* part : {"@interface SC_B : SC_A", "@implementation SC_A (", "+ (Result)load",
                           "[SC_B make:NULL with:NULL]", "[super m]"}) {
    EXPECT_TRUE(holds(program, part)) << part;
  }
  EXPECT_FALSE(holds(program, "load_class"));
  EXPECT_TRUE(agrees(text, "-O2"));
}

TEST_F(Export, OwnRecordsSayWhatTheLanguageCannot) {
  EXPECT_TRUE(agrees("imp give { category self -$sel=first -$sel=second +load=loaded }\n"
                     "class Root +resolveInstanceMethod:=idle -spare=give\n"
                     "exchange Root -spare Root +resolveInstanceMethod:\n"
                     "send Root -a => give loaded first\n"
                     "send Root -b => give loaded first\n"
                     "allocate A : Root\nsend A -a\ndispose A\n"
                     "class A : Root -m=first -m=second +load=loaded => loaded(A)\n"
                     "replace A -m=second\nreplace Root +initialize=idle\n"
                     "allocate Made\nregister Made\nclass Under : Made\nreparent A : Under\n"
                     "class Late : A\nsuper Late -m\n"));
}

TEST_F(Export, NamesStayText) {
  std::string text = "class Base\n";
  for (const std::string name :
       {"\"",     "\\",       "a\\",     "*/",    "/*",   "//",       "?\?/",    "%n%s",
        "é",      "\3771",    "int",     "main",  "NULL", "NSObject", "Holder",  "StandIn1",
        "Entry0", "Super1",   "linux",   "stdin", "id",   "super",    "alloc",   "init",
        "new",    "retain",   "class",   "@end",  "0",    "__LINE__", "dealloc", "isa",
        "sent",   "argument", "getName", "copy",  "'",    "Result",   "$",       "instance"}) {
    for (const char* line : {"imp ~ { responds self -$sel }", "class ~ : Base -~=~ +~:=~",
                             "send ~ -~ => ~(~)", "send ~ +~: => ~", "super ~ -~ => forward",
                             "category ~ -~::=~ -~:x=~", "send ~ -~::", "replace ~ -~:x=~"}) {
      for (const char c : std::string_view(line)) {
        text += c == '~' ? name : std::string(1, c);
      }
      text += '\n';
    }
  }
  EXPECT_TRUE(agrees(text, "-O0 -trigraphs"));
}

TEST_F(Export, WrongExpectationFails) {
  for (const std::string wrong : {"g", "f(A)", "ff", "f f", ""}) {
    ASSERT_TRUE(builds("class A -m=f\nclass B : A\nsend B -m => " + wrong + '\n'));
    EXPECT_TRUE(runs(1, "line 3: send B -m\n  expected: " + wrong));
  }
}

TEST_F(Export, FaultyRuntimeFails) {
  ASSERT_TRUE(builds("class A -m=old\nsend A -m\nsend A -m\ncategory A -m=new\nsend A -m\n"));
  EXPECT_TRUE(runs(0, "5 steps agree"));
  EXPECT_TRUE(runs(1,
                   "line 5: send A -m\n"
                   "  model:    instance of A gets m and runs new\n"
                   "  runtime:  instance of A gets m and runs old\n",
                   BUILD_DIR "/mutants/category-does-not-flush.so"));
}

} // namespace
} // namespace sendcheck::fuzz
