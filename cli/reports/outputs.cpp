#include "cli/reports/outputs.h"

#include "scenario/limits.h"
#include "scenario/parser.h"
#include "scenario/spelling.h"
#include "support/errors.h"
#include "support/files.h"

#include <elf.h>
#include <fmt/format.h>

#include <fstream>

namespace sendcheck::cli {
namespace fs = std::filesystem;
namespace {

// A libFuzzer artifact is a scenario under any name.
bool holds_scenario(const fs::path& file) try {
  return !scenario::parse_or_empty(read_file(file, scenario::limits::file_bytes)).steps.empty();
} catch (const InputError&) {
  return false;
}

[[noreturn]] void refuse(std::string_view flag, const fs::path& output, std::string_view what) {
  throw InputError(fmt::format("{} would overwrite {}, which is {}", flag, output.string(), what));
}

} // namespace

bool is_stream(const fs::path& file) {
  std::error_code absent;
  return fs::is_other(file, absent) || fs::equivalent(file, "/dev/stdout", absent) ||
         fs::equivalent(file, "/dev/stderr", absent);
}

void refuse_binary(std::string_view flag, const fs::path& output) {
  std::string start(SELFMAG, '\0');
  if (!is_stream(output) && std::ifstream(output).read(start.data(), SELFMAG) && start == ELFMAG) {
    refuse(flag, output, "a library or a program");
  }
}

void refuse_overwriting(std::string_view flag, const fs::path& output,
                        const std::vector<fs::path>& inputs) {
  if (output.empty() || is_stream(output)) {
    return;
  }
  std::error_code absent;
  if (scenario::is_keyword(output.extension().native(), ".scn") || holds_scenario(output)) {
    if (fs::exists(output, absent)) {
      refuse(flag, output, "a scenario");
    }
    throw InputError(fmt::format("{} {} would be taken for a scenario; give it another name", flag,
                                 output.string()));
  }
  refuse_binary(flag, output);
  for (const fs::path& input : inputs) {
    if (fs::equivalent(output, input, absent)) {
      refuse(flag, output, "an input of this command");
    }
  }
}

} // namespace sendcheck::cli
