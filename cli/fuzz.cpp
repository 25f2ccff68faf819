#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/reports/reports.h"
#include "cli/results/exhibit.h"
#include "cli/terminal.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/line_meter.h"
#include "fuzz/store/finding_store.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/sanitizer.h"

#include <fmt/format.h>

#include <random>

namespace sendcheck::cli {
namespace {

using namespace sendcheck::fuzz;

std::string totals(const CampaignResult& result) {
  const std::uint64_t scenarios = result.tally.account.begun;
  const double rate = static_cast<double>(scenarios) / std::max(result.seconds, 0.001);
  const std::string races =
      result.races.scenarios == 0 ? "" : fmt::format("{} concurrent, ", result.races.scenarios);
  return fmt::format("{} scenarios in {:.0f} s ({:.0f}/s), {}{} finding{}", scenarios,
                     result.seconds, rate, races, result.findings.all().size(),
                     result.findings.all().size() == 1 ? "" : "s");
}

std::string describe(const Reach& reach) {
  return fmt::format("reached: {} superclass hops, {} duplicates in a list, {} selectors in one "
                     "cache\nchanges: {} inside +initialize, {} inside resolvers\n"
                     "misses:  {} had to resolve, {} must not, {} could go either way\n",
                     reach.deepest_lookup, reach.longest_duplicate_run, reach.most_selectors_cached,
                     reach.changes_in_initialize, reach.changes_in_resolver, reach.resolver_due,
                     reach.resolver_remembered, reach.resolver_open);
}

std::string describe(const RaceTally& races) {
  return fmt::format(
      "threads: {} scenarios, {} stops at {} different instructions\n"
      "preempt: {} of those scenarios, sampled in {} schedules over {} meeting places\n",
      races.scenarios, races.schedules, races.instructions, races.preempted, races.preempted_runs,
      races.meeting_places);
}

std::string describe_rules(const Reach& reach) {
  std::string exercised;
  std::string missed;
  std::string out_of_reach;
  for (const reference::Rule& rule : reference::rules) {
    if (!rule.out_of_reach.empty()) {
      out_of_reach += fmt::format(" {}", rule.number);
    } else if (reach.rules[rule.number] != 0) {
      exercised += fmt::format(" {}", rule.number);
    } else {
      missed += fmt::format("\n  {:2} {}", rule.number, rule.title);
    }
  }
  return fmt::format(
      "rules exercised:{}\nrules not exercised:{}\nrules that no scenario can reach:{}\n",
      exercised.empty() ? " none" : exercised, missed.empty() ? " none" : missed, out_of_reach);
}

/// Where the part of `--runs` went that was not run, and the inputs that were no scenario.
std::string describe_rest(const CampaignOptions& campaign, const CampaignResult& result) {
  const char* cause = result.interrupted ? "the run was interrupted"
                      : campaign.stop_at_first && !result.findings.all().empty()
                          ? "it stopped at its first finding"
                      : result.troubles.empty() ? "its time was up"
                                                : "it could not go on";
  return (result.runs_left == 0 ? ""
                                : fmt::format("; {} of the {} runs were left, as {}",
                                              result.runs_left, campaign.runs.value_or(0), cause)) +
         (result.inputs_refused == 0
              ? ""
              : fmt::format("; {} more inputs were no valid scenario", result.inputs_refused));
}

CampaignOptions plan(const FuzzOptions& options, const RuntimeChoice& runtime) {
  CampaignOptions campaign{.time = {},
                           .runs = options.runs,
                           .seed = options.seed.value_or(std::random_device()() % 1'000'000),
                           .jobs = options.jobs,
                           .out = options.out,
                           .corpus =
                               options.corpus.empty() ? options.out / "corpus" : options.corpus,
                           .use_seeds = !options.no_seeds,
                           .stop_at_first = options.stop_at_first};
  // Only ThreadSanitizer says that a plugin's runtime is meant for threads.
  const bool is_for_threads = runtime.kind != "plugin" || sanitizer::watches_threads();
  campaign.threads = options.threads == "only"   ? ThreadShare::only
                     : options.threads == "free" ? ThreadShare::free
                     : options.threads == "some" || (options.threads.empty() && is_for_threads)
                         ? ThreadShare::some
                         : ThreadShare::none;
  if (options.time || !options.runs) {
    campaign.time = std::chrono::seconds(options.time.value_or(60));
  }
  return campaign;
}

Case failed_case(const CampaignOptions& campaign, const RuntimeChoice& runtime,
                 const CampaignResult& result, const Finding& finding) {
  const std::string& signature = finding.name;
  const auto saved = result.evidence.find(signature);
  const bool is_saved = saved != result.evidence.end();
  const std::string file = is_saved ? minimal_file(campaign.out, finding).string() : "(not saved)";
  return {.name = signature,
          .status = Status::failed,
          .detail = file + '\n' + summarize(finding),
          .exhibit =
              exhibit(file, runtime,
                      {signature, finding.minimal, finding.verdict, finding.flaky, finding.output},
                      is_saved ? saved->second : evidence::Evidence{})};
}

/// A report that cannot be written leaves the run undecided, and must not hide a finding.
void write_reports(const CampaignOptions& campaign, const Triage& triage,
                   const CampaignResult& result, Suite& suite) try {
  write_report(campaign, triage, result);
  write_file(campaign.out / "report.html",
             html_report({"fuzz", triage.subject().runtime.text(), {suite}}));
} catch (const EnvironmentError& error) {
  complain(error.what());
  suite.cases.push_back({"report", Status::undecided, error.what()});
}

} // namespace

void forget_reports(const std::filesystem::path& out) {
  for (const char* name : {"report.json", "report.html"}) {
    std::error_code error;
    if (std::filesystem::is_regular_file(out / name, error) &&
        !std::filesystem::remove(out / name, error) && error) {
      throw EnvironmentError("cannot remove " + (out / name).string() + ": " + error.message());
    }
  }
}

Suite fuzz(const FuzzOptions& options) {
  forget_reports(options.out);
  refuse_overwriting("--lcov", options.lcov, {});
  const Subject subject = options.subject.parse();
  std::optional<LineMeter> meter;
  if (!options.lcov.empty()) {
    meter.emplace(subject.runtime);
  }
  Triage triage(subject);
  Suite suite = fuzz(options, triage);
  try {
    if (meter) {
      report_lines(*meter, options.lcov);
    }
  } catch (const EnvironmentError& error) { // It must not hide a finding.
    complain(error.what());
    suite.cases.push_back({"coverage", Status::undecided, error.what()});
  }
  return suite;
}

Suite fuzz(const FuzzOptions& options, Triage& triage) {
  const Subject& subject = triage.subject();
  const CampaignOptions campaign = plan(options, subject.runtime);
  const CampaignResult result = run_campaign(campaign, triage, [](const CampaignResult& so_far) {
    show_progress("fuzz: " + totals(so_far));
  });

  Suite suite{
      "fuzz",
      {},
      fmt::format("{}, seed {}{}", totals(result), campaign.seed, describe_rest(campaign, result))};
  const Ledger& ledger = suite.ledger.emplace(
      Ledger{result.tally.account, triage.known(), result.excused, subject.baseline.has_value()});
  for (std::size_t entry = 0; entry < ledger.known.size(); ++entry) {
    suite.cases.push_back(
        {ledger.known[entry].file.string(), Status::passed, ledger.notice(entry)});
  }
  say(ledger.notices());
  for (const std::string& notice : result.notices) {
    say("note:     " + notice + '\n');
  }
  for (const Finding& finding : result.findings.all()) {
    const Case& failed =
        suite.cases.emplace_back(failed_case(campaign, subject.runtime, result, finding));
    say(fmt::format("{} {}\n{}\n", label(failed.status), failed.name, failed.detail));
  }
  suite.coverage = result.coverage;
  for (const reference::Rule& rule : reference::rules) {
    suite.rules.push_back({rule, result.tally.reach.rules[rule.number]});
  }
  std::string troubles = result.interrupted ? "the run was interrupted\n" : "";
  for (const std::string& trouble : result.troubles) {
    troubles += trouble + '\n';
  }
  say(troubles);
  suite.cases.push_back({"run", troubles.empty() ? Status::passed : Status::undecided,
                         troubles + suite.summary, result.seconds});
  if (!options.quiet || suite.status() != Status::passed) {
    write_reports(campaign, triage, result, suite);
  }
  if (!options.quiet) {
    const Reach& reach = result.tally.reach;
    say((campaign.threads < ThreadShare::only ? describe(reach) + describe_rules(reach) : "") +
        describe(result.races) +
        fmt::format("corpus:  {} inputs resumed and {} added, in {}\naccount: {}\n{}\n",
                    result.inputs_resumed, result.inputs_added, campaign.corpus.string(),
                    ledger.sum(), suite.summary));
  }
  return suite;
}

} // namespace sendcheck::cli
