#include "fuzz/campaign/line_meter.h"

#include "fuzz/symbols/line_counts.h"
#include "support/errors.h"
#include "support/installation.h"
#include "support/watchdog.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

namespace {

constexpr std::string_view how_to_build =
    "Build it with `-fprofile-instr-generate -fcoverage-mapping` for clang, or with `--coverage` "
    "for GCC, and do not strip it.";

std::vector<std::string> lines_from(Command command, const fs::path& folder) {
  command.output = folder / "output";
  const Ending ending = run_within(command, std::chrono::seconds(120));
  const std::string output = read_file(command.output);
  if (!ending.succeeded()) {
    throw EnvironmentError(fmt::format("{} ended with {}:\n{}", command.arguments.front(),
                                       ending.describe(), output.substr(0, 2000)));
  }
  return split(output, '\n');
}

// The formats change with each release of a compiler, so its own tools are needed.
std::string tool(const char* variable, const std::string& name, const std::string& version) {
  const char* chosen = std::getenv(variable);
  return chosen != nullptr ? chosen : installation::versioned_program(name, version);
}

void read_clang_profile(const LineCounters& counters, const fs::path& folder, LineCoverage& into) {
  const fs::path profile = folder / "merged.profdata";
  Command merge{{tool("LLVM_PROFDATA", "llvm-profdata", counters.clang_version), "merge", "-o",
                 profile, folder / "clang"}};
  lines_from(merge, folder);
  Command report{{tool("LLVM_COV", "llvm-cov", counters.clang_version), "export", "-format=lcov",
                  "-instr-profile=" + profile.string()}};
  for (const std::string& library : counters.clang_libraries) {
    report.arguments.push_back("-object=" + library);
  }
  std::string file;
  for (const std::string& line : lines_from(report, folder)) {
    if (line.starts_with("SF:")) {
      file = fs::path(line.substr(3)).lexically_normal();
    } else if (line.starts_with("DA:")) {
      into.files[file][static_cast<std::uint32_t>(std::stoul(line.substr(3)))] +=
          std::stoull(line.substr(line.find(',') + 1));
    }
  }
}

// The counts lie below `folder` under the paths of their object files, whose notes gcov needs too.
void read_gcc_counts(const fs::path& folder, LineCoverage& into) {
  Command report{{tool("GCOV", "gcov", ""), "--json-format", "--stdout"}};
  for (const fs::path& counts : files_in(folder / "gcc")) {
    const fs::path notes = fs::path(counts).replace_extension(".gcno");
    const fs::path original = "/" / notes.lexically_relative(folder / "gcc");
    if (!fs::exists(original)) {
      throw EnvironmentError("line coverage needs " + original.string() + ", which GCC wrote");
    }
    fs::create_symlink(original, notes);
    report.arguments.push_back(counts);
  }
  for (const std::string& text : lines_from(report, folder)) {
    if (!text.starts_with('{')) {
      continue;
    }
    const auto unit = nlohmann::json::parse(text);
    const fs::path base = unit.value("current_working_directory", "");
    for (const auto& file : unit.at("files")) {
      const fs::path path = (base / file.at("file").get<std::string>()).lexically_normal();
      for (const auto& line : file.at("lines")) {
        into.files[path][line.at("line_number")] += line.at("count").get<std::uint64_t>();
      }
    }
  }
}

std::size_t count_run(const std::map<std::uint32_t, std::uint64_t>& lines) {
  return static_cast<std::size_t>(
      std::ranges::count_if(lines, [](const auto& line) { return line.second != 0; }));
}

} // namespace

std::string LineCoverage::table() const {
  const auto row = [](std::size_t run, std::size_t all, std::string_view name) {
    // Rounded down, so that 100% means every line.
    const std::size_t tenths = 1000 * run / all;
    return fmt::format("{:7} {:7} {:4}.{}%  {}\n", all, run, tenths / 10, tenths % 10, name);
  };
  const std::string& first = files.begin()->first;
  const auto differs = std::ranges::mismatch(first, files.rbegin()->first).in1;
  const std::size_t shared = std::string_view(first.begin(), differs).rfind('/') + 1;
  std::string text = "  lines     run    share  file\n";
  std::size_t run = 0, all = 0;
  for (const auto& [file, lines] : files) {
    text += row(count_run(lines), lines.size(), std::string_view(file).substr(shared));
    run += count_run(lines), all += lines.size();
  }
  return text + row(run, all, "total");
}

std::string LineCoverage::lcov() const {
  std::string text;
  for (const auto& [file, lines] : files) {
    text += "SF:" + file + '\n';
    for (const auto& [number, count] : lines) {
      text += fmt::format("DA:{},{}\n", number, count);
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), count_run(lines));
  }
  return text;
}

LineMeter::LineMeter(RuntimeChoice runtime) : runtime_(std::move(runtime)) {
  // Only the last process is to write anything, and not into the user's build folder.
  for (const char* variable : {"LLVM_PROFILE_FILE", "GCOV_PREFIX", "GCOV_ERROR_FILE"}) {
    setenv(variable, "/dev/null", 1);
  }
  unsetenv("GCOV_PREFIX_STRIP");
  setenv(line_counts_variable, (folder_.path() / "counts").c_str(), 1);
  (void)runtime_.open();
  if (LineCounters::find().ranges.empty()) {
    throw InputError(
        fmt::format("runtime {} does not count its lines. {}", runtime_.text(), how_to_build));
  }
}

LineCoverage LineMeter::read() const {
  const fs::path& folder = folder_.path();
  lines_from({{installation::coverage_writer(), runtime_.text(), folder / "counts"},
              {"LLVM_PROFILE_FILE=" + (folder / "clang/%m.profraw").string(),
               "GCOV_PREFIX=" + (folder / "gcc").string()}},
             folder);
  LineCoverage coverage;
  if (const LineCounters counters = LineCounters::find(); !counters.clang_libraries.empty()) {
    read_clang_profile(counters, folder, coverage);
  }
  if (fs::exists(folder / "gcc")) {
    read_gcc_counts(folder, coverage);
  }
  std::erase_if(coverage.files, [](const auto& file) {
    return file.first.starts_with("/usr/include/") || file.first.starts_with("/usr/lib/");
  });
  if (coverage.files.empty()) {
    throw EnvironmentError(fmt::format("the counts name no source line. {}", how_to_build));
  }
  return coverage;
}

} // namespace sendcheck::fuzz
