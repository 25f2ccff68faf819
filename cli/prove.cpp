#include "props/proofs/prove.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/runtime_choice.h"
#include "support/files.h"

#include <algorithm>

namespace sendcheck::cli {
namespace {

void write_queries(const std::filesystem::path& folder, const proofs::Report& report) {
  std::string name = report.subject.substr(0, std::min<std::size_t>(report.subject.find(' '), 200));
  std::ranges::replace(name, '/', '_');
  std::string text;
  for (const std::string& query : report.queries) {
    text += query + "(reset)\n";
  }
  write_file(folder / (name + ".smt2"), text);
}

Case judge(const ProveOptions& options, const proofs::Report& report) {
  const Status status = report.verdict == proofs::Verdict::proved    ? Status::passed
                        : report.verdict == proofs::Verdict::refuted ? Status::failed
                                                                     : Status::undecided;
  if (!options.quiet || status != Status::passed) {
    say(render(report) + "\n");
  }
  if (!report.queries.empty()) {
    write_queries(options.smt2, report);
  }
  Case result{report.subject, status, render(report), report.seconds, report.summary};
  for (const auto& [claim, discharged_by] : report.assumptions) {
    result.assumptions.push_back({claim, discharged_by});
  }
  return result;
}

} // namespace

Suite prove(const ProveOptions& options) {
  const bool keep_queries = !options.smt2.empty();
  Suite suite{"proofs"};
  show_progress("proving");
  if (!options.binary.empty()) {
    const proofs::SearchTarget target{options.binary, options.symbol, options.stride,
                                      options.key_offset};
    suite.cases = {judge(options, prove_search(target, keep_queries))};
    return suite;
  }
  const std::filesystem::path library =
      fuzz::RuntimeChoice::parse(options.runtime).builtin_library();
  for (const proofs::SearchTarget& search : proofs::shipped_searches(library)) {
    suite.cases.push_back(judge(options, prove_search(search, keep_queries)));
  }
  suite.cases.push_back(judge(options, proofs::prove_cache_probe(library, keep_queries)));
  suite.cases.push_back(judge(options, proofs::prove_categories(keep_queries)));
  suite.summary = "searches, cache probe and categories: " + suite.counts();
  if (!options.quiet) {
    say(suite.summary + "\n");
  }
  return suite;
}

} // namespace sendcheck::cli
