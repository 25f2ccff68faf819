#include "cli/reports/reports.h"
#include "support/escaping.h"

#include <fmt/format.h>

#include <algorithm>

namespace sendcheck::cli {
namespace {

// GitHub drops a summary of over 1 MiB.
constexpr std::size_t most_cases = 20;
constexpr std::size_t most_bytes = 4000;

std::string shortened(std::string_view text) {
  return std::string(text.substr(0, most_bytes)) + (text.size() > most_bytes ? " ..." : "");
}

std::string code_span(std::string_view text) {
  std::string line = legible(shortened(text));
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{0} {1} {0}", markdown_fence(line, 1), line);
}

std::string code_block(std::string_view text) {
  return markdown_block(shortened(text), "text");
}

std::string cell(std::string_view text) {
  return markdown_text(shortened(text));
}

std::string verdict(Status status) {
  const char* mark = status == Status::passed ? "✅" : status == Status::undecided ? "⚠️" : "❌";
  return fmt::format("{} {}", mark, name_of(status));
}

std::string missed_rules(const Suite& suite) {
  std::string numbers;
  for (const RuleRow& rule : suite.rules) {
    if (rule.scenarios == 0 && rule.out_of_reach.empty()) {
      numbers += (numbers.empty() ? "" : ", ") + std::to_string(rule.number);
    }
  }
  return numbers.empty() ? "" : "; rules not exercised: " + numbers;
}

std::string describe(const std::string& suite, const Ledger& ledger) {
  constexpr std::size_t most_entries = 200;
  std::string text = fmt::format("\n**{}**: {}.\n", suite, ledger.sum());
  if (!ledger.known.empty()) {
    text += "\n| Known entry | State | Excused | Of the run |\n|---|---|--:|--:|\n";
  }
  for (std::size_t entry = 0; entry < std::min(ledger.known.size(), most_entries); ++entry) {
    text += fmt::format("| {} | {} | {} | {} |\n", cell(ledger.known[entry].file.string()),
                        name_of(ledger.known[entry].state), ledger.excused[entry],
                        ledger.share_of(entry));
  }
  return text + (ledger.known.size() > most_entries ? "\n`--json` lists the other entries.\n" : "");
}

} // namespace

std::string markdown_report(const Outcome& outcome) {
  // The first line break parts it from what an earlier command appended.
  std::string text =
      fmt::format("\n## sendcheck {} on {}: {}\n\n"
                  "| Part | Verdict | Time | Summary |\n|---|---|--:|---|\n",
                  outcome.command, code_span(outcome.subject), verdict(worst(outcome.suites)));
  for (const Suite& suite : outcome.suites) {
    text += fmt::format("| {} | {} | {:.1f} s | {}{} |\n", suite.name, verdict(suite.status()),
                        suite.seconds(), cell(suite.summary), missed_rules(suite));
  }
  for (const Suite& suite : outcome.suites) {
    text += suite.ledger ? describe(suite.name, *suite.ledger) : "";
  }
  std::size_t problems = 0;
  for (const Suite& suite : outcome.suites) {
    for (const Case& one : suite.cases) {
      if (one.status != Status::passed && ++problems <= most_cases) {
        text += fmt::format("\n### {}: {}\n\n{}", verdict(one.status), code_span(one.name),
                            code_block(one.detail));
      }
    }
  }
  if (problems > most_cases) {
    text += fmt::format("\n{} more did not pass. `--json`, `--junit` and `--html` list them all.\n",
                        problems - most_cases);
  }
  return text;
}

} // namespace sendcheck::cli
