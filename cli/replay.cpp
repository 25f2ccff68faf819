#include "fuzz/replay.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/runtime_choice.h"
#include "fuzz/scenario_files.h"
#include "reference/explain.h"
#include "support/errors.h"

#include <fmt/core.h>

namespace sendcheck::cli {

Suite replay(const ReplayOptions& options) {
  const auto adapter = fuzz::RuntimeChoice::parse(options.runtime).open();
  const reference::Profile& profile = adapter->profile();
  fuzz::Isolation isolation(*adapter, fuzz::reporting_patience);
  const auto files = fuzz::find_scenarios(options.paths);

  Suite suite{"replay"};
  for (const auto& file : files) {
    show_progress(
        fmt::format("replay {}/{} {}", suite.cases.size() + 1, files.size(), file.string()));
    const Stopwatch stopwatch;
    Case result{file.string(), Status::passed};
    try {
      const scenario::Scenario scenario = fuzz::load_scenario(file, profile);
      const fuzz::Replay replay = fuzz::replay(file, scenario, profile, isolation);
      if (options.explain) {
        say(file.string() + '\n' + reference::explain(scenario, profile, replay.trace));
      }
      result.status = replay.passed ? Status::passed : Status::failed;
      result.detail = replay.problems;
      say(replay.problems);
    } catch (const InputError& error) {
      result.status = Status::bad_input;
      result.detail = error.what();
      complain(result.detail);
    }
    result.seconds = stopwatch.seconds();
    suite.cases.push_back(std::move(result));
  }
  suite.summary = "scenarios: " + suite.counts();
  if (!options.quiet) {
    say(suite.summary + '\n');
  }
  return suite;
}

} // namespace sendcheck::cli
