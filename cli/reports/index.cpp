#include "cli/reports/index.h"

#include "fuzz/findings/signature.h"

#include <set>

namespace sendcheck::cli {
namespace {

using State = fuzz::KnownEntry::State;

struct Row {
  std::string_view word, style;
  std::string name, line, anchor;
};

class Index {
public:
  explicit Index(const std::vector<Suite>& suites) : suites_(suites) {}

  void add_problem(const Case& one) {
    const bool has_headline = one.exhibit && !one.exhibit->headline.empty();
    rows.push_back({one.status == Status::failed ? "new" : name_of(one.status), name_of(one.status),
                    one.name,
                    has_headline ? one.exhibit->headline : std::string(first_line(one.detail)),
                    anchor_of(suites_, one)});
  }

  void add_passes(bool are_fixed) {
    const Row kind =
        are_fixed ? Row{"fixed", "passed", {}, {}, {}} : Row{"old", "apart", {}, {}, {}};
    // The last suite is the fuzz run, if there is one, and it knows best what an entry excuses.
    for (std::size_t left = suites_.size(); left != 0; --left) {
      const Suite& suite = suites_[left - 1];
      if (suite.ledger) {
        add_entries(suite, are_fixed, kind);
      }
      for (const Case& one : suite.cases) {
        if (are_fixed ? one.is_fixed : one.is_old) {
          rows.push_back({kind.word, kind.style, one.name,
                          are_fixed ? "It has a step that fails only on the baseline."
                                    : "Its failure is known, or the baseline's too.",
                          "row-" + anchor_of(suites_, one)});
        }
      }
    }
  }

  std::vector<Row> rows;

private:
  void add_entries(const Suite& suite, bool are_fixed, const Row& kind) {
    const Ledger& ledger = *suite.ledger;
    for (std::size_t index = 0; index < ledger.known.size(); ++index) {
      const fuzz::KnownEntry& entry = ledger.known[index];
      if (entry.state == (are_fixed ? State::fixed : State::fails) &&
          listed_.insert(entry.file).second) {
        rows.push_back({kind.word, kind.style, entry.file.filename(),
                        are_fixed
                            ? "It no longer fails, and can leave the known list."
                            : fmt::format("It still fails ({}), and excused {} of the run.",
                                          fuzz::Signature::of(entry.record.forms.front()).text(),
                                          ledger.share_of(index)),
                        fmt::format("known-{}-{}", suite.name, index)});
      }
    }
    // A search keeps only the count of these.
    const std::uint64_t count = are_fixed ? ledger.account.fixed : ledger.account.old;
    if (count != 0 && !suite.rules.empty()) {
      rows.push_back(
          {kind.word, kind.style, fmt::format("{} scenarios of the run", count),
           are_fixed ? "They fail only on the baseline." : "They fail on the baseline too.",
           "account-" + suite.name});
    }
  }

  const std::vector<Suite>& suites_;
  std::set<std::filesystem::path> listed_;
};

} // namespace

std::string anchor_of(const std::vector<Suite>& suites, const Case& one) {
  const auto suite = std::ranges::find_if(suites, [&](const Suite& any) {
    return !any.cases.empty() && std::less_equal()(any.cases.data(), &one) &&
           std::less_equal()(&one, &any.cases.back());
  });
  return fmt::format("case-{}-{}", suite - suites.begin(), &one - suite->cases.data());
}

void add_index(Page& page, const std::vector<Suite>& suites,
               const std::vector<const Case*>& problems) {
  Index index(suites);
  for (const bool has_failed : {true, false}) {
    for (const Case* one : problems) {
      if ((one->status == Status::failed) == has_failed) {
        index.add_problem(*one);
      }
    }
  }
  index.add_passes(false);
  index.add_passes(true);
  if (index.rows.empty()) {
    return;
  }
  const auto count = [&](std::string_view word) {
    return std::ranges::count(index.rows, word, &Row::word);
  };
  page.add(R"(<h2 id="index">{} new, {} old, {} fixed</h2><div class="card"><table class="index">)",
           count("new"), count("old"), count("fixed"));
  for (const Row& row : index.rows) {
    page.add(R"(<tr><td class="narrow"><span class="badge {}">{}</span></td>)"
             R"(<td class="name"><a href="#{}">{}</a></td><td>{}</td></tr>)"
             "\n",
             row.style, row.word, row.anchor, row.name, row.line);
  }
  page.add("</table></div>\n");
}

} // namespace sendcheck::cli
