#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/terminal.h"
#include "fuzz/campaign/line_meter.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/store/corpus.h"

#include <fmt/format.h>

namespace sendcheck::cli {

void report_lines(const fuzz::LineMeter& meter, const std::filesystem::path& lcov) {
  const fuzz::LineCoverage lines = meter.read();
  say(lines.table());
  if (!lcov.empty()) {
    write_file(lcov, lines.lcov());
  }
}

void coverage(const CoverageOptions& options) {
  refuse_overwriting("--lcov", options.lcov, options.paths);
  const fuzz::Subject subject = fuzz::Subject::parse(options.runtime, "", {});
  const fuzz::LineMeter meter(subject.runtime);
  fuzz::Triage triage(subject);
  const auto inputs = fuzz::stored_inputs(options.paths);
  std::size_t done = 0, failed = 0;
  for (const auto& [file, scenario] : inputs.scenarios) {
    show_progress("coverage " + file.string());
    const reference::Prediction prediction = reference::predict(scenario, triage.profile());
    if (!prediction.undefined.empty()) {
      continue;
    }
    ++done;
    const fuzz::Run run = triage.bench().quick().run_once(scenario, prediction, {.is_whole = true});
    failed += judge(scenario, triage.profile(), prediction, run).failed() ? 1 : 0;
  }
  if (done == 0) {
    throw EnvironmentError("this runtime can run none of the scenarios");
  }
  report_lines(meter, options.lcov);
  say(fmt::format("{} scenarios were run, of which {} fail; {} files are no scenario that this "
                  "runtime can run\n",
                  done, failed, inputs.left_out + inputs.scenarios.size() - done));
}

} // namespace sendcheck::cli
