#include "props/proofs/prove.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace sendcheck::proofs {
namespace {

/// searches.c, as an object file from each compiler at each level.
std::vector<std::filesystem::path> builds() {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(SEARCH_BUILDS)) {
    files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Report assembled(const char* symbol) {
  return prove_search({ASSEMBLY_LIBRARY, symbol, 24});
}

testing::AssertionResult is(Verdict verdict, const Report& report, const std::string& words = "") {
  if (report.verdict == verdict && report.summary.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << render(report);
}

TEST(ShippedSearch, IsProved) {
  const Report report = prove_search(shipped_search(RUNTIME_LIBRARY));
  ASSERT_TRUE(is(Verdict::proved, report));
  EXPECT_TRUE(std::ranges::all_of(report.obligations, &Obligation::proved));
  ASSERT_GE(report.invariants.size(), 2U);
  const std::string text = render(report);
  EXPECT_NE(text.find(report.invariants[0].facts.at(0)), std::string::npos);
  EXPECT_NE(text.find(report.assumptions.at(0).claim), std::string::npos);
}

class Compiled : public testing::TestWithParam<std::filesystem::path> {
protected:
  static Report judge(const char* symbol, std::uint32_t stride = 24, std::uint32_t key_offset = 0) {
    return prove_search({GetParam(), symbol, stride, key_offset});
  }
};

INSTANTIATE_TEST_SUITE_P(EachBuild, Compiled, testing::ValuesIn(builds()));

TEST_P(Compiled, CorrectSearchesAreProved) {
  for (const char* symbol : {"probe_unedited", "probe_at_least_after_equality", "linear_tail",
                             "branchless", "low_high", "linear_scan"}) {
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
    const char* native;
  };
  for (const Case& wrong :
       {Case{"probe_no_rewind", 2, "index 0", "index 1"},
        Case{"probe_one_rewind", 4, "index 0", "index 1"},
        Case{"probe_count_kept", 2, "null", "reads past the end"},
        Case{"probe_base_at_probe", 3, "index 2", "null"},
        Case{"probe_rewind_past_first", 1, "index 0", "reads before the list"}}) {
    const Report report = judge(wrong.symbol);
    ASSERT_TRUE(is(Verdict::refuted, report));
    EXPECT_EQ(report.counterexample->keys.size(), wrong.length) << render(report);
    EXPECT_EQ(report.counterexample->expected, wrong.expected) << render(report);
    EXPECT_EQ(report.counterexample->native, wrong.native) << render(report);
  }
}

TEST_P(Compiled, SignedComparisonIsRefutedAcrossTheSignBit) {
  const Report report = judge("probe_signed_keys");
  ASSERT_TRUE(is(Verdict::refuted, report));
  const std::vector<std::uint64_t>& keys = report.counterexample->keys;
  ASSERT_EQ(keys.size(), 2U);
  EXPECT_EQ(keys[0] >> 63, 0U);
  EXPECT_EQ(keys[1] >> 63, 1U);
  EXPECT_EQ(report.counterexample->native, "null");
}

TEST_P(Compiled, FaultsOfHugeListsAreNotProved) {
  for (const char* symbol :
       {"probe_narrow_offset", "probe_blind_to_long_lists", "low_high_overflow"}) {
    EXPECT_TRUE(is(Verdict::undecided, judge(symbol), "cannot prove"));
  }
}

TEST_P(Compiled, TheWrongLayoutIsRefuted) {
  EXPECT_TRUE(is(Verdict::refuted, judge("stride_40_key_16", 40, 8)));
  EXPECT_TRUE(is(Verdict::refuted, judge("probe_unedited", 16)));
}

TEST(Termination, AnEndlessLoopIsRefuted) {
  EXPECT_TRUE(
      is(Verdict::refuted, prove_search({builds().at(0), "never_narrows", 24}), "still running"));
  const Report report = assembled("hangs_on_one_key");
  ASSERT_TRUE(is(Verdict::refuted, report, "still running"));
  EXPECT_EQ(report.counterexample->key, 123456U);
}

TEST(Assembled, TheUnchangedScanIsProved) {
  EXPECT_TRUE(is(Verdict::proved, assembled("plain_scan")));
  EXPECT_TRUE(is(Verdict::proved, assembled("saves_rbx")));
}

TEST(Assembled, WhatIsNotWhitelistedIsUndecided) {
  EXPECT_TRUE(is(Verdict::undecided, assembled("ret_imm16"), "ret 8"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("fs_prefix"), "unsupported prefix"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("address_size_prefix"), "unsupported prefix"));
  EXPECT_TRUE(is(Verdict::undecided, assembled("exchange_that_looks_like_nop"), "unsupported"));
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
  EXPECT_TRUE(is(Verdict::undecided, assembled("overwrites_half_a_slot"), "overlapping"));
}

TEST(Assembled, SubtleFaultsAreCaught) {
  EXPECT_TRUE(is(Verdict::refuted, assembled("reads_unused_entry"), "reads past the end"));
  EXPECT_TRUE(is(Verdict::refuted, assembled("trusts_upper_half_of_count"), "unused half"));
  EXPECT_NE(assembled("compares_half_the_key").verdict, Verdict::proved);
}

} // namespace
} // namespace sendcheck::proofs
