#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/target.h"
#include "fuzz/campaign/triage.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/interruption.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace {

constexpr std::uint64_t byte_runs = 20'000;

Suite fuzz_bytes(fuzz::TargetRun& running, const CheckOptions& options) {
  const std::string& target = running.name();
  show_progress("fuzz " + target);
  const auto run = running.result(options.out);
  say(run.log);
  return {"fuzz " + target,
          {{target, run.passed ? Status::passed : Status::failed, run.log, run.seconds}},
          run.passed ? fmt::format("{} inputs", byte_runs) : run.log.substr(0, run.log.find('\n'))};
}

/// The summary. A part that does not apply gets a row but no suite, so nothing counts it as passed.
class Table {
public:
  void add(Suite suite) {
    rows_ += fmt::format("{:<12} {} {:>5.1f} s  {}\n", suite.name, label(suite.status()),
                         suite.seconds(), suite.summary);
    suites_.push_back(std::move(suite));
  }
  void leave_out(std::string_view name, std::string_view reason) {
    rows_ += fmt::format("{:<12} {:<18} not applicable: {}\n", name, "n/a", reason);
  }
  std::vector<Suite> show() && {
    say(rows_);
    return std::move(suites_);
  }

private:
  std::string rows_;
  std::vector<Suite> suites_;
};

} // namespace

std::vector<Suite> check(const CheckOptions& options) {
  forget_reports(options.out);
  fuzz::Triage triage(options.subject.parse());
  const fuzz::RuntimeChoice& runtime = triage.subject().runtime;
  const TemporaryFolder corpus;
  const bool is_ours = runtime.kind == "builtin";
  const auto replay_all = [&](const char* name, std::vector<std::filesystem::path> paths) {
    Suite suite = replay({.paths = std::move(paths),
                          .skip_inapplicable = !is_ours,
                          .is_part_of_check = true,
                          .with_evidence = options.with_evidence},
                         triage);
    suite.name = name;
    return suite;
  };
  // These two are programs of their own, and can have another core meanwhile.
  std::optional<fuzz::TargetRun> search, parser;
  if (const std::uint32_t seed = options.seed % 0x7fffffff + 1; runtime.is_shipped()) {
    search.emplace("search", byte_runs, seed, "");
    parser.emplace("parser", byte_runs, seed, installation::corpus("cases"));
  }
  Table table;
  table.add(
      replay_all("replay", {installation::corpus("cases"), installation::corpus("regressions"),
                            installation::corpus("seeds")}));
  if (runtime.kind == "plugin") {
    table.leave_out("threads", "for a plugin, replay corpus/threads and use `fuzz --threads`");
  } else {
    table.add(replay_all("threads", {installation::corpus("threads")}));
  }
  if (is_ours) {
    table.add(props({.runtime = runtime.text(), .seed = options.seed, .quiet = true}));
    table.add(prove({.runtime = runtime.text(), .quiet = true}));
  } else {
    table.leave_out("properties", "they read the builtin runtime's internals");
    table.leave_out("proofs", "for another runtime's search, use `prove --binary`");
  }
  table.add(fuzz({.time = 40,
                  .runs = options.runs,
                  .seed = options.seed,
                  .out = options.out,
                  .corpus = corpus.path(),
                  .quiet = true},
                 triage));
  if (Interruption::happened()) {
    return std::move(table).show();
  }
  if (search && parser) {
    table.add(fuzz_bytes(*search, options));
    table.add(fuzz_bytes(*parser, options));
  } else {
    table.leave_out("fuzz search", "it tests the runtime that came with the tool");
    table.leave_out("fuzz parser", "it tests the tool itself");
  }
  return std::move(table).show();
}

} // namespace sendcheck::cli
