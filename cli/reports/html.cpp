// One file, with no script and nothing to fetch. Its policy tells the browser to allow neither.
#include "cli/reports/chart.h"
#include "cli/reports/index.h"
#include "cli/reports/reports.h"
#include "cli/reports/style.h"

#include <algorithm>
#include <cctype>

namespace sendcheck::cli {
namespace {

// More would only slow the browser. What did not pass is always listed.
constexpr std::size_t most_passes_listed = 2000;

/// As an image, a picture can run no script, and its ids cannot clash with another's.
std::string svg_address(std::string_view svg) {
  std::string address = "data:image/svg+xml,";
  for (const char c : svg) {
    const auto byte = static_cast<unsigned char>(c);
    address += std::isalnum(byte) != 0 ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return address;
}

class Report {
public:
  explicit Report(const Outcome& outcome) : outcome_(outcome) {
    for (const Suite& suite : outcome.suites) {
      search_ = suite.rules.empty() ? search_ : &suite;
      for (const Case& one : suite.cases) {
        if (suite.name == "proofs") {
          proofs_.push_back(&one);
        } else if (one.status != Status::passed) {
          (&suite == search_ ? findings_ : problems_).push_back(&one);
        }
      }
    }
  }

  std::string write() && {
    head();
    add_index(page_, outcome_.suites, listed_problems());
    verdicts();
    for (const Suite& suite : outcome_.suites) {
      if (suite.ledger) {
        account(suite.name, *suite.ledger);
      }
    }
    if (has_findings()) {
      findings();
    }
    if (search_ != nullptr) {
      coverage();
      rules();
    }
    if (!proofs_.empty()) {
      page_.add("<h2 id=\"proofs\">Proofs</h2>\n");
      std::ranges::for_each(proofs_, [&](const Case* one) { proof(*one); });
    }
    page_.add("<h2 id=\"checks\">All checks</h2>\n<div class=\"card\">");
    std::ranges::for_each(outcome_.suites, [&](const Suite& suite) { checks(suite); });
    page_.add("</div>\n<footer>sendcheck {}</footer>\n</body>\n</html>\n", SENDCHECK_VERSION);
    return page_.html();
  }

private:
  [[nodiscard]] std::vector<const Case*> listed_problems() const {
    std::vector<const Case*> all = findings_;
    all.insert(all.end(), problems_.begin(), problems_.end());
    std::ranges::copy_if(proofs_, std::back_inserter(all),
                         [](const Case* one) { return one->status != Status::passed; });
    return all;
  }
  [[nodiscard]] std::string anchor(const Case& one) const {
    return anchor_of(outcome_.suites, one);
  }

  void badge(Status status) { page_.add(R"(<span class="badge {0}">{0}</span>)", name_of(status)); }

  void folded(std::string_view title, std::string_view text) {
    if (!text.empty()) {
      page_.add("<details><summary>{}</summary><pre>{}</pre></details>\n", title, text);
    }
  }

  void head() {
    const Status status = worst(outcome_.suites);
    page_.add(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="sendcheck-format" content="1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>sendcheck {0}: {1}</title>
<style>{2}</style>
</head>
<body>
<header class="{1}"><h1>sendcheck {0}: {1}</h1>
<p>Checked <code>{3}</code>. Exit code {4}.</p>
<nav>)",
              outcome_.command, name_of(status), style_sheet, outcome_.subject, exit_code(status));
    if (has_findings()) {
      page_.add(R"(<a href="#findings">Findings</a> )");
    }
    if (search_ != nullptr) {
      page_.add(R"(<a href="#coverage">Coverage</a> <a href="#rules">Rules</a> )");
    }
    if (!proofs_.empty()) {
      page_.add(R"(<a href="#proofs">Proofs</a> )");
    }
    page_.add("<a href=\"#checks\">All checks</a></nav></header>\n");
  }

  void verdicts() {
    page_.add(R"(<h2>Verdicts</h2><div class="card"><table><tr><th>Part</th><th>Verdict</th>)"
              R"(<th class="number">Time</th><th>Summary</th></tr>)");
    for (const Suite& suite : outcome_.suites) {
      page_.add(R"(<tr><td class="narrow"><b>{}</b></td><td class="narrow">)", suite.name);
      badge(suite.status());
      page_.add("</td><td class=\"number\">{:.1f} s</td><td>{}</td></tr>\n", suite.seconds(),
                suite.summary);
    }
    page_.add("</table></div>\n");
  }

  void account(std::string_view suite, const Ledger& ledger) {
    page_.add(R"(<div class="card" id="account-{0}"><p><b>{0}</b>: {1}.</p>)", suite, ledger.sum());
    if (!ledger.known.empty()) {
      page_.add(R"(<table><tr><th>Known entry</th><th>State</th><th class="number">Excused</th>)"
                R"(<th class="number">Of the run</th></tr>)");
      for (std::size_t entry = 0; entry < ledger.known.size(); ++entry) {
        page_.add(R"(<tr id="known-{}-{}"><td><code>{}</code></td><td class="narrow">{}</td>)"
                  "<td class=\"number\">{}</td><td class=\"number\">{}</td></tr>\n",
                  suite, entry, ledger.known[entry].file.string(),
                  name_of(ledger.known[entry].state), grouped(ledger.excused[entry]),
                  ledger.share_of(entry));
      }
      page_.add("</table>");
    }
    page_.add("</div>\n");
  }

  [[nodiscard]] bool has_findings() const { return !findings_.empty() || !problems_.empty(); }

  /// The fuzzer's come first: each is small, and a defect of its own. The rest may all be one.
  void findings() {
    constexpr std::size_t most_unfolded = 3;
    page_.add("<h2 id=\"findings\">Findings</h2>\n");
    std::ranges::for_each(findings_, [&](const Case* one) { problem(*one); });
    for (std::size_t index = 0; index < problems_.size(); ++index) {
      if (index == most_unfolded) {
        page_.add("<details><summary>{} more did not pass</summary>\n", problems_.size() - index);
      }
      problem(*problems_[index]);
    }
    if (problems_.size() > most_unfolded) {
      page_.add("</details>\n");
    }
  }

  void problem(const Case& one) {
    page_.add(R"(<section class="card" id="{}"><h3>)", anchor(one));
    badge(one.status);
    page_.add(R"( {} <a class="up" href="#index">Index</a></h3>)"
              "\n",
              one.name);
    if (!one.exhibit) {
      page_.add("<pre>{}</pre></section>\n", one.detail);
      return;
    }
    const Exhibit& exhibit = *one.exhibit;
    page_.add("<p><b>{}</b></p>\n", exhibit.headline);
    page_.add("<p>{}</p>\n<p class=\"soft\">{}{} in <code>{}</code></p>\n", exhibit.rule,
              exhibit.symptom, exhibit.flaky ? ", flaky (not in every new process)," : "",
              exhibit.file);
    page_.add(R"(<div class="columns"><div><h4>Scenario</h4><pre>{}<mark>{}</mark>{}</pre>)",
              exhibit.steps_before, exhibit.failing_step, exhibit.steps_after);
    traces(exhibit);
    page_.add("</div>\n<div>");
    if (!exhibit.svg.empty()) {
      page_.add(R"(<h4>Class graph</h4><img alt="The classes at the failing step" src="{}">)",
                svg_address(exhibit.svg));
    } else if (!exhibit.dot.empty()) {
      page_.add("<h4>Class graph</h4><p>Install Graphviz to have it drawn here.</p>");
      folded("graph.dot", exhibit.dot);
    }
    page_.add("</div></div>\n");
    if (!exhibit.timeline.empty()) {
      timeline(exhibit.timeline);
    }
    if (!exhibit.backtrace.empty()) {
      page_.add("<h4>Backtrace</h4><pre>{}</pre>\n", exhibit.backtrace);
    }
    page_.add("<h4>Reproducer</h4><pre>{}</pre>\n", exhibit.command);
    if (!exhibit.source.empty()) {
      page_.add("<p class=\"soft\">{}</p>", exhibit.trial);
      if (!exhibit.trial_output.empty()) {
        page_.add("<pre>{}</pre>", exhibit.trial_output);
      }
    }
    folded(exhibit.source_name, exhibit.source);
    folded("Open it in a debugger", exhibit.debugger_command);
    folded("What the runtime printed", exhibit.output);
    folded("As printed by sendcheck", one.detail);
    page_.add("</section>\n");
  }

  void traces(const Exhibit& exhibit) {
    page_.add(R"(<h4>Trace of the failing step</h4><table class="trace halves">)"
              "<tr><th>Expected, by the model</th><th>Actual</th></tr>\n");
    for (const TraceRow& row : exhibit.trace) {
      page_.add("<tr><td class=\"{}\">{}</td><td class=\"{}\">{}</td></tr>\n",
                row.diverges ? "passed" : "", row.expected, row.diverges ? "failed" : "",
                row.actual);
    }
    page_.add("</table>");
  }

  void timeline(const std::vector<reference::Moment>& moments) {
    const std::vector<std::uint32_t> lanes = lanes_of(moments);
    page_.add(R"(<h4>Timeline</h4><table class="trace halves lanes"><tr>)");
    for (const std::uint32_t lane : lanes) {
      page_.add("<th>{}</th>", reference::name_of_thread(lane));
    }
    for (const auto& [thread, text] : moments) {
      page_.add("</tr>\n<tr>");
      for (const std::uint32_t lane : lanes) {
        page_.add(R"(<td class="{}">{}</td>)", lane == thread ? "busy" : "",
                  lane == thread ? text : "");
      }
    }
    page_.add("</tr></table>\n");
  }

  void coverage() {
    using fuzz::CoverageSample;
    page_.add(
        R"(<h2 id="coverage">Coverage over time</h2><div class="card"><div class="columns">)");
    add_chart(page_, "features", search_->coverage, &CoverageSample::features);
    add_chart(page_, "edges of the runtime", search_->coverage, &CoverageSample::edges);
    add_chart(page_, "scenarios run", search_->coverage, &CoverageSample::scenarios);
    page_.add(R"(</div><p class="soft">A feature is an edge of the runtime's code or a situation )"
              "in the model, by how often one scenario met it. While that curve rises, a longer "
              "run tests more. Only an instrumented runtime has edges.</p></div>\n");
  }

  void rules() {
    const auto count = [&](auto test) { return std::ranges::count_if(search_->rules, test); };
    page_.add(R"(<h2 id="rules">Rules exercised</h2><div class="card"><p><b>{} of the {}</b> )"
              "dispatch rules that a scenario can reach, each with the number of scenarios in "
              R"(which it decided something.</p><ul class="rules">)",
              count([](const RuleRow& rule) { return rule.scenarios > 0; }),
              count([](const RuleRow& rule) { return rule.out_of_reach.empty(); }));
    for (const RuleRow& rule : search_->rules) {
      const auto [style, note] = rule.scenarios > 0 ? std::pair("passed", grouped(rule.scenarios))
                                 : rule.out_of_reach.empty()
                                     ? std::pair("undecided", std::string("never"))
                                     : std::pair("apart", std::string("out of reach"));
      page_.add(R"(<li class="{}"><span class="badge">{}</span>{}<small title="{}">{}</small></li>)"
                "\n",
                style, rule.number, rule.title, rule.out_of_reach, note);
    }
    page_.add("</ul></div>\n");
  }

  void proof(const Case& one) {
    const std::string_view word = one.status == Status::passed   ? "proved"
                                  : one.status == Status::failed ? "refuted"
                                                                 : name_of(one.status);
    page_.add("<section class=\"card\" id=\"{}\"><h3><span class=\"badge {}\">{}</span> "
              "{}</h3><p>{}</p>\n",
              anchor(one), name_of(one.status), word, one.name, one.claim);
    if (!one.assumptions.empty()) {
      page_.add(R"(<table class="halves"><tr><th>Assumes</th><th>Grounds</th></tr>)");
      for (const auto& [claim, discharged_by] : one.assumptions) {
        page_.add("<tr><td>{}</td><td class=\"soft\">{}</td></tr>\n", claim, discharged_by);
      }
      page_.add("</table>");
    }
    if (one.status == Status::passed) {
      folded("Obligations and invariants", one.detail);
    } else {
      page_.add("<pre>{}</pre>", one.detail);
    }
    page_.add("</section>\n");
  }

  void checks(const Suite& suite) {
    page_.add("<details><summary>{}: {}</summary><table>\n", suite.name, suite.counts());
    std::size_t passes = 0;
    for (const Case& one : suite.cases) {
      const bool is_in_index = one.is_old || one.is_fixed;
      if (one.status == Status::passed && !is_in_index && ++passes > most_passes_listed) {
        continue;
      }
      page_.add(R"(<tr id="row-{}"><td class="narrow">)", anchor(one));
      badge(one.status);
      page_.add("</td><td><code>{}</code> <span class=\"soft\">{}</span></td>"
                "<td class=\"number\">{:.2f} s</td></tr>\n",
                one.name, one.status == Status::passed ? first_line(one.detail) : "", one.seconds);
    }
    page_.add("</table>");
    if (passes > most_passes_listed) {
      page_.add("<p>{} more passed.</p>", grouped(passes - most_passes_listed));
    }
    page_.add("</details>\n");
  }

  const Outcome& outcome_;
  std::vector<const Case*> findings_, problems_, proofs_;
  const Suite* search_ = nullptr; ///< The fuzz run, if there was one.
  Page page_;
};

} // namespace

std::string html_report(const Outcome& outcome) {
  return Report(outcome).write();
}

} // namespace sendcheck::cli
