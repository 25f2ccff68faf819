#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/account_json.h"
#include "fuzz/store/finding_store.h"
#include "scenario/parts.h"
#include "support/files.h"

namespace sendcheck::fuzz {

void write_report(const CampaignOptions& options, const Triage& triage,
                  const CampaignResult& result) {
  const Subject& subject = triage.subject();
  const Account& account = result.tally.account;
  Json findings = Json::array();
  for (const Finding& finding : result.findings.all()) {
    findings.push_back({{"signature", finding.name},
                        {"symptom", name_of(finding.verdict.symptom)},
                        {"flaky", finding.flaky},
                        {"steps", scenario::count_steps(finding.minimal)},
                        {"file", minimal_file({}, finding).string()},
                        {"summary", summarize(finding)}});
  }
  Json coverage = Json::array();
  for (const CoverageSample& sample : result.coverage) {
    coverage.push_back({{"seconds", sample.seconds},
                        {"scenarios", sample.scenarios},
                        {"edges", sample.edges},
                        {"features", sample.features}});
  }
  const Reach& reach = result.tally.reach;
  Json rules = Json::array();
  for (const auto& [number, title, wording, out_of_reach] : reference::rules) {
    const char* status = reach.rules[number] != 0 ? "exercised" : "not exercised";
    rules.push_back({{"rule", number},
                     {"title", title},
                     {"status", out_of_reach.empty() ? status : "out of reach"},
                     {"scenarios", reach.rules[number]},
                     {"reason", out_of_reach.empty() ? Json() : Json(out_of_reach)}});
  }
  const std::uint64_t first_failure = result.tally.first_failure;
  const RaceTally& races = result.races;
  const Json report{
      {"format", 1},
      {"runtime", subject.runtime.text()},
      {"baseline", subject.baseline ? Json(subject.baseline->text()) : Json()},
      {"seed", options.seed},
      {"jobs", options.jobs},
      {"seconds", result.seconds},
      {"scenarios", result.scenarios},
      {"failing_scenarios", account.fresh + account.old + account.excused},
      {"account", to_json(account)},
      {"runs_left", result.runs_left},
      {"inputs_refused", result.inputs_refused},
      {"first_failing_scenario", first_failure == 0 ? Json() : Json(first_failure)},
      {"interrupted", result.interrupted},
      {"reach",
       {{"sends", reach.sends},
        {"resolver_due", reach.resolver_due},
        {"resolver_remembered", reach.resolver_remembered},
        {"resolver_open", reach.resolver_open},
        {"changes_in_initialize", reach.changes_in_initialize},
        {"changes_in_resolver", reach.changes_in_resolver},
        {"deepest_lookup", reach.deepest_lookup},
        {"longest_duplicate_run", reach.longest_duplicate_run},
        {"most_selectors_cached", reach.most_selectors_cached}}},
      {"threads",
       {{"scenarios", races.scenarios},
        {"stops", races.schedules},
        {"instructions", races.instructions},
        {"first_failing_scenario", races.first_failure == 0 ? Json() : Json(races.first_failure)}}},
      {"rules", rules},
      {"coverage", coverage},
      {"findings", findings},
      {"known", to_json(triage.known(), result.excused, account)},
      {"notices", result.notices},
      {"troubles", result.troubles}};
  write_file(options.out / "report.json",
             report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

} // namespace sendcheck::fuzz
