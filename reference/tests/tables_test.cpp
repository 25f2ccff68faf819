// The tables of rules and of quirks, against the documentation.
#include "reference/model/profile.h"
#include "reference/rules/rules.h"
#include "support/files.h"

#include <gtest/gtest.h>

namespace sendcheck::reference {
namespace {

TEST(Rules, TheTableHasJustThoseOfTheDocumentationInItsOrder) {
  const std::string page = read_file(SOURCE_DIR "/docs/dispatch-rules.md");
  std::vector<unsigned> documented, listed;
  for (const std::string& line : split(page.substr(0, page.find("## Judging")), '\n')) {
    if (line.starts_with("| ") && std::isdigit(line[2]) != 0) {
      documented.push_back(static_cast<unsigned>(std::stoul(line.substr(2))));
    }
  }
  for (const Rule& rule : rules) {
    listed.push_back(rule.number);
    EXPECT_EQ(&rule_numbered(rule.number), &rule);
  }
  EXPECT_EQ(listed, documented);
}

TEST(Rules, ThoseOutOfReachAreTheDocumentedOnes) {
  std::string numbers;
  for (const Rule& rule : rules) {
    numbers += rule.out_of_reach.empty()
                   ? ""
                   : (numbers.empty() ? "" : ", ") + std::to_string(rule.number);
  }
  EXPECT_NE(read_file(SOURCE_DIR "/docs/fuzzing.md").find("reach rules " + numbers + '.'),
            std::string::npos)
      << numbers;
}

TEST(Rules, EachStepHasOneThatAFindingCanQuote) {
  for (const scenario::Facts& facts : scenario::step_table.rows) {
    EXPECT_FALSE(rule_numbered(facts.rule).wording.empty()) << facts.keyword;
    EXPECT_EQ(Quirk::named(facts.lack).has_value(), !facts.lack.empty());
  }
}

TEST(Quirks, EachIsDocumented) {
  const std::string page = read_file(SOURCE_DIR "/docs/plugins.md");
  for (const std::string_view name : quirk_names) {
    EXPECT_NE(page.find('`' + std::string(name) + '`'), std::string::npos) << name;
    EXPECT_EQ(Quirk::named(name).value().name(), name);
  }
}

} // namespace
} // namespace sendcheck::reference
