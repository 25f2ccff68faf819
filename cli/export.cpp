#include "cli/options.h"
#include "cli/reports/outputs.h"
#include "cli/terminal.h"
#include "fuzz/program/export.h"
#include "fuzz/engine/scenario_files.h"
#include "support/files.h"

namespace sendcheck::cli {

void export_scenario(const ExportOptions& options) {
  refuse_overwriting("--output", options.output, {options.file});
  const std::string program = fuzz::objc_program(fuzz::load_scenario(options.file, {}));
  if (options.output.empty()) {
    say(program);
  } else {
    write_file(options.output, program);
  }
}

} // namespace sendcheck::cli
