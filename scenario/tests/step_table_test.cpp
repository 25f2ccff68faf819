// The table of steps, against the parser, the printer and the documentation.
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "support/files.h"

#include <gtest/gtest.h>

namespace sendcheck::scenario {
namespace {

std::vector<StepKind> all_kinds() {
  std::vector<StepKind> kinds;
  while (kinds.size() < step_kind_count) {
    kinds.push_back(static_cast<StepKind>(kinds.size()));
  }
  return kinds;
}

// Each class and method differs from the others, so that two fields cannot be confused.
Action sample_of(StepKind kind) {
  Action action = blank(kind);
  std::size_t classes = 0, selectors = 0;
  const auto method = [&] { return Method{Side::meta, id_at<SelectorId>(selectors++)}; };
  for_each_field(
      action,
      Overloaded{
          [&](ClassId& id, Role) { id = id_at<ClassId>(classes++); },
          [&](Method& field) { field = method(); },
          [&](Entry& field) { field = {method(), ImpId{1}}; },
          [&](std::vector<Entry>& list) { list = {{method(), ImpId{1}}, {method(), ImpId{0}}}; },
          [&](std::vector<SelectorId>& ids) { ids = {load_selector, initialize_selector}; },
          [](ImpId& id) { id = ImpId{1}; },
          [](CallShape& shape) { shape = {Type::big, {Type::int8, Type::ellipsis, Type::real}}; },
          [](std::uint32_t& count) { count = 7; }, [](bool& result) { result = true; }});
  return action;
}

TEST(StepTable, EachKindHasAKeywordOfItsOwn) {
  for (const StepKind kind : all_kinds()) {
    EXPECT_EQ(kind_named(facts_of(kind).keyword), kind);
    EXPECT_EQ(kind_of(blank(kind)), kind);
  }
  EXPECT_FALSE(kind_named("thread"));
}

TEST(StepTable, EachKindIsReadAsItIsPrintedAndOnlyWhereItMayStand) {
  const Names names{.classes = {"A", "B"}, .imps = {"f", "g"}};
  for (const StepKind kind : all_kinds()) {
    const std::string text = print(names, sample_of(kind));
    const auto in_body = parse("imp f { " + text + " }", names);
    ASSERT_TRUE(std::holds_alternative<Scenario>(in_body)) << text;
    EXPECT_EQ(std::get<Scenario>(in_body).bodies.at(0).steps.at(0).action, sample_of(kind)) << text;
    EXPECT_EQ(std::holds_alternative<Refusal>(parse(text, names)), facts_of(kind).needs_body)
        << text;
  }
}

TEST(StepTable, APlainerStepExistsAndRanksLower) {
  for (const Facts& facts : step_table.rows) {
    for (const std::string_view keyword : facts.plainer) {
      EXPECT_TRUE(keyword.empty() || facts_of(kind_named(keyword).value()).rank < facts.rank)
          << facts.keyword;
    }
  }
}

TEST(StepTable, EachTicketPicksAKindByItsWeight) {
  std::vector<unsigned> picks(step_kind_count);
  for (std::size_t ticket = 0, total = 1; ticket < total; ++ticket) {
    ++picks[index_of(pick_kind([](StepKind kind) { return facts_of(kind).race_weight; },
                               [&](std::size_t all) {
                                 total = all;
                                 return ticket;
                               }))];
  }
  for (const StepKind kind : all_kinds()) {
    EXPECT_EQ(picks[index_of(kind)], facts_of(kind).race_weight);
  }
}

TEST(StepTable, TheDocumentationHasEachKindAndWhereThreadsMayHoldIt) {
  const std::string steps = read_file(SOURCE_DIR "/docs/scenarios.md");
  const std::string threads = read_file(SOURCE_DIR "/docs/threads.md");
  const auto line_with = [&](std::string_view words) {
    const std::size_t start = threads.rfind('\n', threads.find(words));
    return threads.substr(start, threads.find('\n', start + 1) - start);
  };
  for (const Facts& facts : step_table.rows) {
    const std::string keyword(facts.keyword);
    EXPECT_TRUE(steps.find("| `" + keyword + ' ') != std::string::npos ||
                steps.find("| `" + keyword + '`') != std::string::npos)
        << keyword;
    if (facts.has(alone) || facts.classes[0] == Role::object) {
      EXPECT_NE(line_with("anywhere in the scenario").find('`' + keyword + '`'), std::string::npos)
          << keyword;
      continue;
    }
    for (const auto& [words, level] :
         {std::pair("must come before the first block", WithThreads::never),
          {"may not stand in a body", WithThreads::at_top_level}}) {
      EXPECT_EQ(line_with(words).find('`' + keyword + '`') != std::string::npos,
                facts.threads == level)
          << keyword;
    }
  }
}

} // namespace
} // namespace sendcheck::scenario
