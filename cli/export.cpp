#include "fuzz/program/export.h"
#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/terminal.h"
#include "fuzz/engine/scenario_files.h"

namespace sendcheck::cli {

void export_scenario(const ExportOptions& options) {
  refuse_overwriting("--output", options.output, {options.file});
  say_or_write(options.output, fuzz::objc_program(fuzz::load_scenario(options.file, {})));
}

} // namespace sendcheck::cli
