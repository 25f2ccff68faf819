// Contracts: from flags, from debug information, and as hints.
#include "props/proofs/report/contract_text.h"
#include "props/proofs/tests/verdict.h"
#include "support/errors.h"

namespace sendcheck::proofs {
namespace {

Report judge(const std::string& symbol, const ContractFlags& flags = {},
             const std::string& file = "x86_64-gcc-contracts.o") {
  return prove_search({sample(file), symbol, flags});
}

testing::AssertionResult is_refused(const std::function<void()>& work, const std::string& words) {
  try {
    work();
  } catch (const InputError& error) {
    return std::string(error.what()).find(words) != std::string::npos
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was not refused";
}

TEST(Flags, AreReadAsTheyArePrinted) {
  for (const char* text : {"key,first,count:u32", "_,header:4:8,key-address", "first,end,key,_",
                           "count:i64,first,key"}) {
    EXPECT_EQ(spell(parse_parameters(text)), text);
  }
  for (const char* text : {"u8", "i16", "i64", "relative", "relative-indirect", "pointer:16"}) {
    EXPECT_EQ(spell(parse_key(text)), text);
  }
  EXPECT_EQ(spell(parse_parameters("Key, First,\tCOUNT:I32")), "key,first,count:i32");
  EXPECT_EQ(spell(parse_key("pointer:0x10")), "pointer:16");
  EXPECT_EQ(spell(parse_returns("index:i32")), "index:i32");
}

TEST(Flags, ThatMakeNoContractAreRefused) {
  for (const char* text :
       {"", "key", "first,count:u32", "key,key,first,end", "key,first", "key,first,count",
        "key,first,count:u16", "key,first,end,count:u32", "key,header:4:8,count:u32",
        "key,header:8:8", "key,header:4", "key,header:-4:8", "key:u64,first,end"}) {
    EXPECT_THROW(parse_parameters(text), InputError) << text;
  }
  for (const char* text :
       {"", "u128", "pointer", "pointer:x", "pointer:99999999999", "relative:4", "u8:1"}) {
    EXPECT_THROW(parse_key(text), InputError) << text;
  }
  EXPECT_THROW(parse_finds("best"), InputError);
  EXPECT_THROW(parse_returns("index"), InputError);
  EXPECT_TRUE(is_refused(
      [] {
        judge("linear_scan",
              {.stride = 24, .parameters = parse_parameters("_,_,_,_,key,first,end")},
              "x86_64-gcc-O2.o");
      },
      "at most 6"));
}

class Described : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(EachCompiler, Described,
                         testing::Values("x86_64-gcc-contracts.o", "x86_64-clang-contracts.o",
                                         "aarch64-gcc-contracts.o", "aarch64-clang-contracts.o"));

TEST_P(Described, TheTypesGiveTheContract) {
  for (const auto& [symbol, flags] :
       {std::pair{"int_count", "--params key,first,count:i32"},
        {"begin_end", "--params first,end,key"},
        {"key_i32", "--key i32"},
        {"key_behind_pointer",
         "--stride 8 --key-offset 0 --params key,first,count:u32 --key pointer:0"},
        {"index_or_minus_one", "--returns index:i64"}}) {
    const Report report = judge(symbol, {}, GetParam());
    EXPECT_TRUE(is(Verdict::proved, report));
    EXPECT_NE(report.contract.at(0).find(flags), std::string::npos) << render(report);
  }
}

TEST(Types, ThatLeaveSeveralReadingsHaveThemNamed) {
  EXPECT_NE(render(judge("control")).find("the types also allow: --key-offset 8"),
            std::string::npos);
  EXPECT_TRUE(is_refused([] { judge("counted_header"); },
                         "--stride 24 --params key,header:4:8   (the code behaves"));
  EXPECT_TRUE(is(Verdict::proved,
                 judge("counted_header", {.parameters = parse_parameters("key,header:4:8")})));
  EXPECT_TRUE(is_refused([] { judge("key_relative"); }, "the types allow"));
  EXPECT_TRUE(is(Verdict::proved, judge("key_relative", {.key = parse_key("relative")})));
  EXPECT_TRUE(
      is_refused([] { judge("linear_scan", {}, "x86_64-gcc-O2.o"); }, "--stride is needed"));
}

TEST(Types, ThatContradictAFlagAreBadUsage) {
  EXPECT_TRUE(is_refused([] { judge("control", {.stride = 16}); }, "an entry has 24 bytes"));
  EXPECT_TRUE(is_refused([] { judge("control", {.key_offset = 4}); }, "no field at offset 4"));
  EXPECT_TRUE(
      is_refused([] { judge("control", {.key = parse_key("u32")}); }, "the key argument is u64"));
  EXPECT_TRUE(is_refused([] { judge("key_i64", {.key = parse_key("u64")}); }, "suits --key u64"));
  EXPECT_TRUE(is_refused([] { judge("size_t_count", {.parameters = Contract().parameters}); },
                         "but that is u64"));
  EXPECT_TRUE(is_refused(
      [] { judge("counted_header", {.parameters = parse_parameters("key,header:4:16")}); },
      "another layout"));
  EXPECT_TRUE(is_refused([] { judge("lower_index", {.returns = Returns{}}); }, "returns u64"));
}

TEST(Refutation, ShowsItsContractAndOneThatWouldFit) {
  for (const auto& [symbol, finds] : {std::pair{"any_match", "any"},
                                      {"last_match", "last"},
                                      {"floor_row", "floor"},
                                      {"lower_pointer", "lower"},
                                      {"upper_pointer", "upper"}}) {
    const Report report = judge(symbol);
    ASSERT_TRUE(is(Verdict::refuted, report));
    EXPECT_NE(report.contract.at(0).find("--finds first"), std::string::npos);
    EXPECT_TRUE(report.hints.at(0).ends_with(std::string("add: --finds ") + finds))
        << render(report);
    EXPECT_TRUE(is(Verdict::proved, judge(symbol, {.finds = parse_finds(finds)})));
    EXPECT_TRUE(judge(symbol, {.finds = Finds::first}).hints.empty());
  }
}

TEST(Refutation, OfAnOverflowNamesTheBoundThatProves) {
  const ContractFlags signed_count{.parameters = parse_parameters("key,first,count:i32")};
  const Report report = judge("int_indices_sum_bug", signed_count);
  ASSERT_TRUE(is(Verdict::refuted, report,
                 "length 1073741825, expected null; the real code: reads before the list"));
  EXPECT_TRUE(report.hints.at(0).ends_with("--max-count 1073741824"));
  EXPECT_TRUE(is(Verdict::proved, judge("int_indices_sum_bug", {.max_count = 1 << 30}),
                 "at most 1073741824 entries"));
  EXPECT_TRUE(is(Verdict::proved, judge("int_indices", signed_count), "the count is not negative"));
}

TEST(Callback, IsTheStatedCause) {
  EXPECT_TRUE(is(Verdict::undecided, judge("by_callback"), "callback"));
}

class Hardened : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(EachArchitecture, Hardened, testing::Values("x86_64", "aarch64"));

TEST_P(Hardened, CallsAndTheStackProtectorAreFollowedInAnObjectFile) {
  const std::string file = GetParam() + "-styles.o";
  EXPECT_TRUE(is(Verdict::proved, judge("passes_a_local", {}, file)));
  EXPECT_TRUE(is(Verdict::proved, judge("powers_of_two", {.finds = Finds::lower}, file)));
  EXPECT_TRUE(is(Verdict::refuted, judge("tail_call", {.finds = Finds::upper}, file)));
  EXPECT_TRUE(is(Verdict::undecided, judge("library_bsearch", {}, file), "calls bsearch"));
}

TEST_P(Hardened, MemsetFillsLocals) {
  const std::string file = GetParam() + "-styles.o";
  const Report report = judge("cleared_bounds", {.finds = Finds::lower}, file);
  EXPECT_TRUE(is(Verdict::proved, report));
  EXPECT_NE(render(report).find("memset does what"), std::string::npos) << render(report);
  EXPECT_TRUE(is(Verdict::refuted, judge("cleared_bounds", {.finds = Finds::upper}, file)));
}

TEST_P(Hardened, TemplatesAreFollowedThroughThePlt) {
  const std::string file = GetParam() + "-library.so";
  EXPECT_TRUE(is(Verdict::proved, judge("table::upper", {.finds = Finds::upper}, file)));
  EXPECT_TRUE(is(Verdict::proved, judge("in_span", {.finds = Finds::lower}, file)));
  EXPECT_TRUE(is(Verdict::refuted, judge("lower(const Row*, const Row*, std::uint64_t)",
                                         {.finds = Finds::upper}, file)));
}

TEST(Names, OfCxxFunctionsMustSingleOneOut) {
  const std::string file = "x86_64-library.so";
  EXPECT_TRUE(is(Verdict::proved, judge("table::find<short>", {}, file)));
  EXPECT_TRUE(is_refused([&] { judge("find", {}, file); }, "table::find<unsigned int>"));
  EXPECT_TRUE(is_refused([&] { judge("other::lower", {}, file); }, "no symbol"));
  EXPECT_TRUE(is_refused([&] { judge("lower(int)", {}, file); }, "no symbol"));
}

} // namespace
} // namespace sendcheck::proofs
