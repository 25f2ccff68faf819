#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/target.h"
#include "fuzz/runtime_choice.h"
#include "support/files.h"
#include "support/installation.h"

#include <fmt/core.h>

namespace sendcheck::cli {
namespace {

// Counts, not times, so that a slow machine checks as much as a fast one.
constexpr std::uint64_t scenario_runs = 15'000;
constexpr std::uint64_t byte_runs = 20'000;

Suite fuzz_bytes(const std::string& target, const std::filesystem::path& seeds,
                 const CheckOptions& options) {
  show_progress("fuzz " + target);
  const Stopwatch stopwatch;
  const auto run =
      fuzz::run_target(target, byte_runs, options.seed % 0x7fffffff + 1, seeds, options.out);
  say(run.log);
  return {"fuzz " + target,
          {{target, run.passed ? Status::passed : Status::failed, run.log, stopwatch.seconds()}},
          run.passed ? fmt::format("{} inputs", byte_runs) : run.log.substr(0, run.log.find('\n'))};
}

} // namespace

std::vector<Suite> check(const CheckOptions& options) {
  const auto runtime = fuzz::RuntimeChoice::parse(options.runtime);
  const TemporaryFolder corpus;
  const bool is_ours = runtime.kind == "builtin";
  std::vector<Suite> suites{
      replay({.runtime = options.runtime,
              .paths = {installation::corpus("cases"), installation::corpus("regressions"),
                        installation::corpus("seeds")},
              .known = options.known,
              .skip_inapplicable = !is_ours,
              .quiet = true})};
  if (is_ours) {
    suites.push_back(props({.runtime = options.runtime, .seed = options.seed, .quiet = true}));
    suites.push_back(prove({.runtime = options.runtime, .quiet = true}));
  }
  suites.push_back(fuzz({.runtime = options.runtime,
                         .time = 40,
                         .runs = scenario_runs,
                         .seed = options.seed,
                         .out = options.out,
                         .corpus = corpus.path(),
                         .known = options.known,
                         .quiet = true}));
  if (runtime.is_shipped()) {
    suites.push_back(fuzz_bytes("search", {}, options));
    suites.push_back(fuzz_bytes("parser", installation::corpus("cases"), options));
  }
  for (const Suite& suite : suites) {
    say(fmt::format("{:<12} {} {:>5.1f} s  {}\n", suite.name, label(suite.status()),
                    suite.seconds(), suite.summary));
  }
  if (!is_ours) {
    say("Properties and proofs read this project's own runtime, and were not run.\n");
  }
  return suites;
}

} // namespace sendcheck::cli
