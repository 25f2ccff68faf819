#include "fuzz/program/export.h"
#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/terminal.h"
#include "fuzz/adapters/adapters.h"
#include "fuzz/campaign/suite_choice.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/store/corpus.h"
#include "support/installation.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace {

using namespace sendcheck::fuzz;

/// Without a library, nothing is run here, and the suite can be for any machine's build.
void export_suite(const ExportOptions& options) {
  const std::string& runtime = options.subject.runtime;
  const program::Dialect* dialect = program::dialect_of(runtime.substr(0, runtime.find(':')));
  if (dialect == nullptr) {
    throw InputError("a suite is written for --runtime builtin, gcc, libobjc2, objfw or apple");
  }
  std::optional<Triage> triage;
  if (!options.subject.known.empty() || !options.subject.baseline.empty()) {
    triage.emplace(options.subject.parse());
  }
  const reference::Profile profile = triage ? triage->profile() : usual_profile(dialect->kind);
  const std::vector installed{installation::corpus("cases"), installation::corpus("seeds")};
  auto inputs = stored_inputs(options.paths.empty() ? installed : options.paths);
  std::vector<SuiteCase> candidates;
  for (auto& [file, whole] : inputs.scenarios) {
    show_progress("export " + file.string());
    scenario::Scenario fitted = fit_for_suite(std::move(whole), *dialect, profile);
    if (triage && !fitted.steps.empty()) {
      fitted = without_excused_steps(std::move(fitted), *dialect, *triage);
    }
    if (!fitted.steps.empty()) {
      candidates.push_back({file.stem(), std::move(fitted)});
    }
  }
  std::vector<SuiteCase> cases = choose_cases(candidates, profile);
  if (triage) {
    std::ranges::move(known_cases(*dialect, *triage), std::back_inserter(cases));
  }
  if (cases.empty()) {
    throw InputError("none of the scenarios has a step that a suite for this runtime can check");
  }
  write_suite(options.suite, cases, *dialect, profile);
  say(fmt::format("{} cases from {} scenarios are in {}; {} of them are expected to fail\n",
                  cases.size(), inputs.scenarios.size(), options.suite.string(),
                  std::ranges::count(cases, true, &SuiteCase::is_expected_to_fail)));
}

} // namespace

void export_scenario(const ExportOptions& options) {
  if (!options.suite.empty()) {
    return export_suite(options);
  }
  if (options.paths.size() != 1) {
    throw InputError("export --objc takes one FILE");
  }
  refuse_overwriting("--output", options.output, options.paths);
  say_or_write(options.output, objc_program(load_scenario(options.paths.front(), {})));
}

} // namespace sendcheck::cli
