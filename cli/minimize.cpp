#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/terminal.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/store/finding_store.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "support/errors.h"
#include "support/files.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace {

void write_evidence(const std::filesystem::path& folder, fuzz::Finding finding,
                    fuzz::Triage& triage) {
  // No search has shown the other routes to this defect.
  for (fuzz::Form& form : finding.record.forms) {
    form.is_inferred = true;
  }
  const std::filesystem::path earlier = folder / "minimal.scn";
  if (std::filesystem::is_regular_file(earlier) && !holds(earlier, print(finding.minimal))) {
    fuzz::write_variant(folder, read_file(earlier));
  }
  fuzz::write_evidence(folder, finding, triage.subject().runtime, triage.profile());
}

} // namespace

void minimize(const MinimizeOptions& options) {
  refuse_binary("--output", options.output);
  fuzz::Triage triage(options.subject.parse());
  const scenario::Scenario scenario = fuzz::load_scenario(options.file, triage.profile());
  const std::uint64_t before = triage.bench().executions();
  const auto executions = [&] { return triage.bench().executions() - before; };
  triage.bench().on_execution = [&] {
    show_progress(fmt::format("minimize: {} executions", executions()));
  };
  auto [examination, finding] = triage.examine(scenario);
  if (!finding) {
    throw InputError(fmt::format(
        "{}: {}, so there is no failure to minimize", options.file.string(),
        examination.has_failed()
            ? "each departure in this scenario is known, or the baseline's too"
            : "runtime " + options.subject.runtime + " agrees with the model on this scenario"));
  }
  const std::uint64_t spent = executions();
  say_or_write(options.output, print(finding->minimal));
  if (!options.evidence.empty()) {
    triage.confirm(*finding);
    write_evidence(options.evidence, *finding, triage);
  }
  complain(fmt::format("{}{}{}: {} steps down to {}, in {} executions",
                       describe(finding->minimal, finding->verdict), finding->name,
                       finding->flaky ? " (flaky)" : "", count_steps(scenario),
                       count_steps(finding->minimal), spent));
}

} // namespace sendcheck::cli
