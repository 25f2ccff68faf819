#include "cli/reports/reports.h"
#include "fuzz/campaign/account_json.h"
#include "support/escaping.h"

namespace sendcheck::cli {
namespace {

using fuzz::Json;

Json to_json(const Case& one) {
  Json json{{"name", legible(one.name)},
            {"status", name_of(one.status)},
            {"seconds", one.seconds},
            {"detail", legible(one.detail)}};
  for (const auto& [claim, discharged_by] : one.assumptions) {
    json["assumptions"].push_back(
        {{"claim", legible(claim)}, {"discharged_by", legible(discharged_by)}});
  }
  if (one.exhibit) {
    json["finding"] = {{"file", legible(one.exhibit->file)},
                       {"symptom", one.exhibit->symptom},
                       {"flaky", one.exhibit->flaky},
                       {"rule", one.exhibit->rule}};
  }
  return json;
}

Json to_json(const Suite& suite) {
  Json json{{"name", suite.name},
            {"status", name_of(suite.status())},
            {"seconds", suite.seconds()},
            {"summary", legible(suite.summary)},
            {"cases", Json::array()}};
  for (const Case& one : suite.cases) {
    json["cases"].push_back(to_json(one));
  }
  if (const auto& ledger = suite.ledger) {
    json["account"] = fuzz::to_json(ledger->account);
    json["known"] = fuzz::to_json(ledger->known, ledger->excused, ledger->account);
  }
  for (const RuleRow& rule : suite.rules) {
    if (rule.out_of_reach.empty()) {
      json.emplace("rules_exercised", Json::array());
      json.emplace("rules_not_exercised", Json::array());
      json[rule.scenarios > 0 ? "rules_exercised" : "rules_not_exercised"].push_back(rule.number);
    }
  }
  return json;
}

} // namespace

std::string json_report(const Outcome& outcome) {
  const Status status = worst(outcome.suites);
  Json json{{"format", 1},
            {"version", SENDCHECK_VERSION},
            {"command", outcome.command},
            {"subject", legible(outcome.subject)},
            {"status", name_of(status)},
            {"exit_code", exit_code(status)},
            {"suites", Json::array()}};
  for (const Suite& suite : outcome.suites) {
    json["suites"].push_back(to_json(suite));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace sendcheck::cli
