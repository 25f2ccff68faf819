#include "props/proofs/tests/verdict.h"

#include <algorithm>

namespace sendcheck::proofs {
namespace {

Report assembled(const char* symbol, const std::string& architecture = "x86_64") {
  return prove_search({sample(architecture + "-assembly.so"), symbol, {24}});
}

TEST(ShippedSearch, IsProved) {
  const Report report = prove_search(shipped_searches(RUNTIME_LIBRARY)[0]);
  ASSERT_TRUE(is(Verdict::proved, report));
  EXPECT_TRUE(std::ranges::all_of(report.obligations, &Obligation::proved));
  ASSERT_GE(report.invariants.size(), 2U);
  const std::string text = render(report);
  EXPECT_NE(text.find(report.invariants[0].facts.at(0)), std::string::npos);
  EXPECT_NE(text.find(report.assumptions.at(0).claim), std::string::npos);
}

TEST(Report, NoObligationsAreNoProof) {
  Report report{"nothing"};
  report.conclude("a theorem");
  EXPECT_TRUE(is(Verdict::undecided, report, "nothing to prove"));
}

TEST(Report, ASearchsAssumptionsAreThoseOfItsArchitecture) {
  const std::string x86 = render(assembled("plain_scan"));
  const std::string arm = render(assembled("plain_scan", "aarch64"));
  EXPECT_NE(x86.find("128 bytes below the stack pointer"), std::string::npos);
  EXPECT_EQ(arm.find("below the stack pointer"), std::string::npos);
  EXPECT_NE(arm.find("a tag in its top bit"), std::string::npos);
  EXPECT_EQ(x86.find("a tag in its top bit"), std::string::npos);
}

class Compiled : public testing::TestWithParam<const char*> {
protected:
  static Report judge(const char* symbol, std::uint32_t stride = 24, std::uint32_t key_offset = 0) {
    return prove_search({sample(GetParam()), symbol, {stride, key_offset}});
  }
};

// Each compiler, level and architecture is here. ci/search-table has every combination.
INSTANTIATE_TEST_SUITE_P(SomeBuilds, Compiled,
                         testing::Values("x86_64-clang-O2.o", "x86_64-gcc-O0.o", "x86_64-gcc-O3.o",
                                         "x86_64-clang-Os.o", "aarch64-clang-O0.o",
                                         "aarch64-clang-O1.o", "aarch64-gcc-O2.o",
                                         "aarch64-gcc-Os.o"));

TEST_P(Compiled, CorrectSearchesAreProved) {
  for (const char* symbol : {"probe_unedited", "probe_at_least_after_equality", "linear_tail",
                             "branchless", "low_high_inclusive", "linear_scan"}) {
    EXPECT_TRUE(is(Verdict::proved, judge(symbol)));
  }
  EXPECT_TRUE(is(Verdict::proved, judge("stride_8", 8)));
  EXPECT_TRUE(is(Verdict::proved, judge("stride_40_key_16", 40, 16)));
}

TEST_P(Compiled, WrongSearchesAreRefutedWithAShortList) {
  struct Case {
    const char* symbol;
    std::size_t length;
    const char* expected;
    const char* actual;
  };
  for (const Case& wrong :
       {Case{"probe_no_rewind", 2, "index 0", "index 1"},
        Case{"probe_one_rewind", 4, "index 0", "index 1"},
        Case{"probe_count_kept", 2, "null", "reads past the end"},
        Case{"probe_base_at_probe", 3, "index 2", "null"},
        Case{"probe_rewind_past_first", 1, "index 0", "reads before the list"}}) {
    const Report report = judge(wrong.symbol);
    ASSERT_TRUE(is(Verdict::refuted, report));
    EXPECT_EQ(report.counterexample->count, wrong.length) << render(report);
    EXPECT_EQ(report.counterexample->expected, wrong.expected) << render(report);
    EXPECT_TRUE(report.counterexample->actual.starts_with(wrong.actual)) << render(report);
  }
}

TEST_P(Compiled, SignedComparisonIsRefutedAcrossTheSignBit) {
  const Report report = judge("probe_signed_keys");
  ASSERT_TRUE(is(Verdict::refuted, report));
  EXPECT_EQ(report.counterexample->count, 2U);
  EXPECT_TRUE(report.hints.at(0).ends_with("add: --key i64")) << render(report);
  EXPECT_EQ(report.counterexample->actual, "null");
}

TEST_P(Compiled, FaultsOfHugeListsAreRefutedWithTheirCount) {
  EXPECT_TRUE(is(Verdict::refuted, judge("probe_narrow_offset"), "length 357913942,"));
  EXPECT_TRUE(is(Verdict::refuted, judge("probe_blind_to_long_lists"), "length 4294967295,"));
  EXPECT_TRUE(is(Verdict::refuted, judge("low_high_overflow"), "length 2147483649,"));
}

TEST_P(Compiled, TheWrongLayoutIsRefuted) {
  EXPECT_TRUE(is(Verdict::refuted, judge("stride_40_key_16", 40, 8)));
  EXPECT_TRUE(is(Verdict::refuted, judge("probe_unedited", 16)));
}

TEST(LinkedFiles, AreJudgedLikeObjectFiles) {
  for (const std::string architecture : {"x86_64", "aarch64"}) {
    for (const char* kind : {".so", "-pie", "-static"}) {
      const std::filesystem::path file = sample(architecture + kind);
      EXPECT_TRUE(is(Verdict::proved, prove_search({file, "linear_scan", {24}})));
      EXPECT_TRUE(is(Verdict::refuted, prove_search({file, "probe_no_rewind", {24}})));
    }
  }
}

TEST(Termination, AnEndlessLoopIsRefuted) {
  EXPECT_TRUE(is(Verdict::refuted,
                 prove_search({sample("aarch64-gcc-O2.o"), "never_narrows", {24}}),
                 "still running"));
  const Report report = assembled("hangs_on_one_key");
  ASSERT_TRUE(is(Verdict::refuted, report, "still running"));
  EXPECT_EQ(report.counterexample->key, "0x1e240");
}

TEST(Assembled, TheUnchangedScanIsProved) {
  EXPECT_TRUE(is(Verdict::proved, assembled("plain_scan")));
  EXPECT_TRUE(is(Verdict::proved, assembled("saves_rbx")));
}

TEST(Assembled, WhatIsNotWhitelistedIsUndecided) {
  EXPECT_TRUE(is(Verdict::undecided, assembled("ret_imm16"), "ret 8"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("fs_prefix"), "unsupported prefix"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("address_size_prefix"), "unsupported prefix"));
  EXPECT_TRUE(is(Verdict::refuted, assembled("exchange_that_looks_like_nop")));
  for (const char* alias : {"alias_of_test", "alias_of_shift", "alias_of_set"}) {
    EXPECT_TRUE(is(Verdict::undecided, assembled(alias), "unsupported encoding"));
  }
  EXPECT_TRUE(is(Verdict::undecided, assembled("falls_off_the_end"), "leaves the function"));
}

TEST(Assembled, HarmToTheCallerIsNotProved) {
  EXPECT_TRUE(is(Verdict::undecided, assembled("clobbers_rbx"), "rbx may have changed"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("clobbers_half_of_r12"), "r12 may have changed"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("swaps_saved_registers"), "may have changed"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("leaves_stack_low"), "rsp may have changed"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("overwrites_return_address"), "outside"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("writes_below_red_zone"), "outside"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("writes_to_list"), "outside"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("overwrites_half_a_slot"), "rbx may have changed"));
}

TEST(Assembled, AArch64HasTrapsOfItsOwn) {
  EXPECT_TRUE(is(Verdict::proved, assembled("plain_scan", "aarch64")));
  EXPECT_TRUE(is(Verdict::proved, assembled("saves_x19", "aarch64")));
  for (const auto& [symbol, words] : {std::pair{"clobbers_x19", "x19 may have changed"},
                                      {"clobbers_link_register", "x30 may have changed"},
                                      {"returns_elsewhere", "ret x1"},
                                      {"misaligns_stack", "not aligned"},
                                      {"writes_below_stack", "outside"},
                                      {"trusts_popped_slot", "x19 may have changed"},
                                      {"clobbers_d8", "unsupported"},
                                      {"loads_exclusively", "unsupported"},
                                      {"loads_into_its_base", "0x"}}) {
    const Report report = assembled(symbol, "aarch64");
    EXPECT_NE(report.verdict, Verdict::proved);
    EXPECT_NE(render(report).find(words), std::string::npos) << render(report);
  }
  EXPECT_TRUE(
      is(Verdict::refuted, assembled("trusts_upper_half_of_count", "aarch64"), "unused half"));
}

TEST(Assembled, CallsAreFollowedOnlyWhileTheyReturnAsUsual) {
  EXPECT_TRUE(is(Verdict::proved, assembled("calls_a_helper")));
  EXPECT_TRUE(is(Verdict::undecided, assembled("helper_returns_elsewhere"), "return address"));
  EXPECT_TRUE(
      is(Verdict::undecided, assembled("helper_overwrites_red_zone"), "rbx may have changed"));
}

TEST(Assembled, ASignedReturnAddressMustBeAuthenticatedAlike) {
  EXPECT_TRUE(is(Verdict::proved, assembled("signs_its_return", "aarch64")));
  EXPECT_TRUE(is(Verdict::undecided, assembled("forgets_to_authenticate", "aarch64"), "x30"));
  for (const char* symbol : {"authenticates_with_other_key", "authenticates_with_other_stack"}) {
    EXPECT_TRUE(is(Verdict::undecided, assembled(symbol, "aarch64"), "authentication"));
  }
}

TEST(Assembled, SubtleFaultsAreCaught) {
  EXPECT_TRUE(is(Verdict::undecided, assembled("divides_by_the_key"), "may trap"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("reads_thread_data"), "unsupported prefix"));
  EXPECT_NE(assembled("trusts_its_own_address").verdict, Verdict::proved);
  EXPECT_TRUE(is(Verdict::refuted, assembled("misses_one_count"), "length 123456789,"));
  EXPECT_TRUE(is(Verdict::refuted, assembled("reads_unused_entry"), "reads past the end"));
  EXPECT_TRUE(is(Verdict::refuted, assembled("trusts_upper_half_of_count"), "unused half"));
  EXPECT_NE(assembled("compares_half_the_key").verdict, Verdict::proved);
}

} // namespace
} // namespace sendcheck::proofs
