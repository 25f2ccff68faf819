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

} // namespace

Suite prove(const ProveOptions& options) {
  const proofs::SearchTarget target =
      options.binary.empty()
          ? proofs::shipped_search(fuzz::RuntimeChoice::parse(options.runtime).builtin_library())
          : proofs::SearchTarget{options.binary, options.symbol, options.stride,
                                 options.key_offset};
  show_progress("proving " + target.symbol);
  const proofs::Report report = proofs::prove_search(target, !options.smt2.empty());
  if (!report.queries.empty()) {
    write_queries(options.smt2, report);
  }
  const Status status = report.verdict == proofs::Verdict::proved    ? Status::passed
                        : report.verdict == proofs::Verdict::refuted ? Status::failed
                                                                     : Status::undecided;
  if (!options.quiet || status != Status::passed) {
    say(render(report));
  }
  return {"proofs", {{report.subject, status, render(report), report.seconds}}, report.summary};
}

} // namespace sendcheck::cli
