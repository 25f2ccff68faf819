// `export --suite`, built and run with CMake as on a machine that has no sendcheck.
#include "cli/tests/tool.h"

namespace sendcheck::cli {
namespace {
namespace fs = std::filesystem;

class Suite : public ToolTest {
protected:
  Result write(std::vector<std::string> more) const {
    more.insert(more.begin(), {"export", "--suite", path("my suite")});
    return sendcheck(std::move(more));
  }

  void build(const std::string& library, const std::string& compiler = C_COMPILER) const {
    const Result configured =
        run({"cmake", "-S", path("my suite"), "-B", path("build"), "-G", "Ninja",
             "-DCMAKE_C_COMPILER=" + compiler, "-DSUITE_LIBRARY=" + library,
             library == "objc" ? "-DSUITE_INCLUDE="
                               : "-DSUITE_INCLUDE=" BUILD_DIR "/include/sendcheck"});
    ASSERT_EQ(configured.exit_code, 0) << configured.output;
    const Result built = run({"cmake", "--build", path("build")});
    ASSERT_EQ(built.exit_code, 0) << built.output;
  }

  Result test() const { return run({"ctest", "--test-dir", path("build"), "--output-on-failure"}); }

  /// The programs then load this library in place of the one that they were linked with.
  void install(const std::string& library) const {
    fs::create_directories(path("lib"));
    fs::copy(library, path("lib/" + soname), fs::copy_options::overwrite_existing);
  }

  const std::string runtime = BUILD_DIR "/lib/libsendcheck-objc.so";
  const std::string soname = "libsendcheck-objc.so";
  const std::string cases = BUILD_DIR "/share/sendcheck/corpus/cases";
};

TEST_F(Suite, PassesOnThisRuntimeAndCatchesADamagedArgument) {
  ASSERT_TRUE(ends(write({cases}), 0, "0 of them are expected to fail"));
  install(runtime);
  build(path("lib/" + soname));
  EXPECT_TRUE(ends(test(), 0, "100% tests passed"));
#ifdef __x86_64__
  for (const std::string fault : {"integers", "vectors"}) {
    install(BUILD_DIR "/mutants/x86-64-miss-swaps-" + fault + ".so");
    EXPECT_TRUE(ends(test(), 8, "the IMP gets a wrong argument")) << fault;
  }
#endif
}

TEST_F(Suite, ApplesDialectUsesOnlyWhatItsHeadersDeclare) {
  const std::string scenario =
      file("one.scn", "class A -m=f +initialize=g\nclass B : A\ncategory B -m=h\n"
                      "lookup B -m\nsuper B -m\nflush A\nsend A -n\n");
  ASSERT_EQ(write({scenario, "--runtime", "apple"}).exit_code, 0);
  const std::string source = read_file(path("my suite/cases/one.c"));
  for (const char* own : {"sendcheck_", "objc_msgLookup", "objc_msgSendSuper2", "_objc_flush"}) {
    EXPECT_EQ(source.find(own), std::string::npos) << own;
  }
  build(runtime);
  EXPECT_TRUE(ends(test(), 0, "100% tests passed"));
}

TEST_F(Suite, AnExpectedFailureMustStartAndMustFail) {
  const std::string known =
      BUILD_DIR "/share/sendcheck/corpus/known/gcc/unregistered-class-has-no-table.scn";
  // Its last step meets the known defect, and is left out.
  const std::string sound =
      file("Sound Case.scn", "class B -m=f\nsend B -m\nallocate A\nresponds A -m\n");
  ASSERT_TRUE(ends(write({sound, "--runtime", "gcc", "--known", known}), 0,
                   "1 of them are expected to fail"));
  build("objc", "gcc");
  EXPECT_TRUE(ends(test(), 0, "0 tests failed out of 2"));

  const auto expect = [&](std::string_view list) {
    write_file(path("my suite/expected-failures.txt"), list);
    build("objc", "gcc");
    return test();
  };
  const Result crashes = expect("");
  EXPECT_TRUE(ends(crashes, 8, "Segmentation fault"));
  EXPECT_TRUE(ends(crashes, 8, "1 tests failed out of 2"));
  EXPECT_TRUE(ends(
      expect("\xef\xbb\xbfsound-case\r\n\r\n\tknown-unregistered-class-has-no-table # a crash\r\n"),
      8, "Take it off the list"));
  fs::remove(path("build/case-known-unregistered-class-has-no-table"));
  EXPECT_TRUE(ends(test(), 8, "The case did not start"));
}

TEST_F(Suite, AFolderOfSomethingElseIsLeftAlone) {
  const std::string own = file("my suite/CMakeLists.txt", "project(mine)\n");
  EXPECT_TRUE(ends(write({}), 2, "neither empty nor a suite"));
  EXPECT_TRUE(holds(own, "project(mine)\n"));
}

} // namespace
} // namespace sendcheck::cli
