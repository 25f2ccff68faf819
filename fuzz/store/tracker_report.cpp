#include "fuzz/store/tracker_report.h"

#include "fuzz/program/build_command.h"
#include "fuzz/symbols/library_facts.h"
#include "fuzz/symbols/sanitizer_host.h"
#include "scenario/printer.h"
#include "support/escaping.h"
#include "support/files.h"
#include "support/watchdog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::evidence {
namespace fs = std::filesystem;

namespace {

// Only if the runtime's own header is in that repository: a library may lie inside any other.
std::string commit_of(const RuntimeChoice& runtime) {
  const program::Dialect* dialect = program::dialect_of(runtime.kind);
  if (dialect == nullptr) {
    return {};
  }
  const TemporaryFolder scratch;
  const fs::path output = scratch.path() / "output";
  for (const fs::path& folder : header_folders(*dialect, runtime)) {
    const auto git = [&](std::vector<std::string> words) {
      words.insert(words.begin(), {"git", "-C", folder});
      return run_within({words, {}, output}, starting_patience).succeeded();
    };
    const std::string header(dialect->header_in_tree.empty() ? dialect->headers[0]
                                                             : dialect->header_in_tree);
    if (git({"ls-files", "--error-unmatch", header}) &&
        git({"describe", "--always", "--tags", "--dirty"})) {
      return split(read_file(output), '\n').back();
    }
  }
  return {};
}

std::string version_of(const RuntimeChoice& runtime) {
  const fs::path file = runtime.library.empty() ? runtime.open_library().file() : runtime.library;
  const LibraryFacts facts = LibraryFacts::of(file);
  std::vector<std::string> parts;
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) {
      parts.push_back(label + value);
    }
  };
  std::error_code missing;
  const std::string name = fs::weakly_canonical(file, missing).filename();
  add("version ", runtime.toolchain.version);
  add("commit ", commit_of(runtime));
  add("", name.size() > facts.soname.size() ? name : facts.soname);
  add("build ID ", facts.build_id.substr(0, 12));
  add("built with -fsanitize=", Sanitizers::of(runtime.library).names());
  return fmt::format("{} ({})", runtime.kind, fmt::join(parts, ", "));
}

// A folder may hold spaces, so a path runs from its first slash to the last one on its line.
std::string without_folders(std::string_view text) {
  std::string result;
  for (std::string line : split(text, '\n')) {
    for (std::size_t at = 0; (at = line.find('/', at)) != std::string::npos; ++at) {
      if (at == 0 || std::string_view(" \t('\"=").find(line[at - 1]) != std::string_view::npos) {
        const std::size_t end = std::min(line.find(" /", at + 1), line.find(" (/", at + 1));
        line.erase(at, line.rfind('/', end) + 1 - at);
      }
    }
    result += line + '\n';
  }
  return result;
}

std::string section(std::string_view lead, std::string_view text, std::string_view language) {
  return text.empty() ? "" : fmt::format("\n{}\n\n{}", lead, markdown_block(text, language));
}

// A tracker takes some 65,000 characters.
std::string output_section(std::string_view lead, std::string_view output) {
  constexpr std::size_t most = 6000;
  return section(lead, without_folders(output.substr(0, most)), "text");
}

std::string program_section(const Failure& failure, const Evidence& evidence,
                            const RuntimeChoice& runtime) {
  const auto& program = evidence.reproducer;
  const std::string scenario = print(failure.scenario);
  if (!program || program->trial == Reproducer::Trial::passes) {
    return section("No standalone program shows it. This scenario does, as `minimal.scn`:",
                   scenario, "text") +
           section("Run it with sendcheck, on your build of the library:",
                   fmt::format("sendcheck replay --runtime {}:LIBRARY minimal.scn", runtime.kind),
                   "sh");
  }
  const bool was_run = program->trial != Reproducer::Trial::not_built;
  return section("In short, it takes these steps:", scenario, "text") +
         section(fmt::format("`{}` is below. It exits non-zero while the defect exists{}. For a "
                             "build tree, add its `-I` and `-L` flags.",
                             program->file_name, was_run ? "" : ", but has not been run"),
                 program->portable_command, "sh") +
         output_section("It prints:", was_run ? program->output : "") +
         fmt::format(
             "\n<details><summary>{}</summary>\n\n{}\n</details>\n", program->file_name,
             markdown_block(program->code, program->file_name.ends_with('m') ? "objc" : "c"));
}

} // namespace

std::string tracker_report(const Failure& failure, const Telling& telling, const Evidence& evidence,
                           const RuntimeChoice& runtime) {
  const auto item = [](std::string_view label, const std::string& text) {
    return text.empty() ? "" : fmt::format("- **{}:** {}\n", label, markdown_text(text));
  };
  return fmt::format("{}\n# {}\n\n", tracker_report_mark, markdown_text(evidence.headline)) +
         item("Runtime", version_of(runtime)) + item("Step", telling.step) +
         item("Expected", telling.expected) + item("Got", telling.got) +
         item("The behaviour of Apple's runtime", telling.behaviour) +
         item("Note", failure.flaky ? "It does not fail in every new process." : "") +
         section("The threads ran in this order:", draw_timeline(evidence.timeline), "text") +
         output_section("It happens here:", failure.verdict.backtrace) +
         output_section("The runtime or its sanitizer printed:", failure.output) +
         "\n## To reproduce\n" + program_section(failure, evidence, runtime);
}

} // namespace sendcheck::fuzz::evidence
