#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/finding_store.h"
#include "fuzz/scenario_files.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "support/errors.h"
#include "support/files.h"

#include <fmt/format.h>

namespace sendcheck::cli {

void minimize(const MinimizeOptions& options) {
  const auto runtime = fuzz::RuntimeChoice::parse(options.runtime);
  fuzz::Triage triage(runtime);
  const scenario::Scenario scenario = fuzz::load_scenario(options.file, triage.profile());
  std::size_t executions = 0;
  auto finding = triage.examine(
      scenario, [&] { show_progress(fmt::format("minimize: {} executions", ++executions)); });
  if (!finding) {
    throw InputError(fmt::format("{}: runtime {} agrees with the model on this scenario, so there "
                                 "is no failure to minimize",
                                 options.file.string(), options.runtime));
  }
  if (options.output.empty()) {
    say(print(finding->minimal));
  } else {
    write_file(options.output, print(finding->minimal));
  }
  if (!options.evidence.empty()) {
    triage.confirm(*finding);
    fuzz::write_evidence(options.evidence, *finding, runtime, triage.profile());
  }
  complain(fmt::format("{}{}{}: {} steps down to {}, in {} executions",
                       describe(finding->minimal, finding->verdict), finding->signature.text(),
                       finding->flaky ? " (flaky)" : "", count_steps(scenario),
                       count_steps(finding->minimal), finding->executions));
}

} // namespace sendcheck::cli
