#include "fuzz/store/evidence.h"

#include "fuzz/diagnosis/class_graph.h"
#include "reference/rules/rules.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>

namespace sendcheck::fuzz::evidence {

namespace fs = std::filesystem;
using namespace scenario;

namespace {

std::string indented(std::string_view text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines += "    " + line + '\n';
  }
  return lines;
}

// A runtime that has gone wrong may print any bytes.
std::string printable(std::string output) {
  std::ranges::replace_if(
      output, [](unsigned char c) { return c > '~' || (c < ' ' && c != '\n' && c != '\t'); }, '?');
  return output;
}

std::string describe(const std::optional<Reproducer>& reproducer) {
  if (!reproducer) {
    return "There is no standalone reproducer: a plugin hides its runtime's headers and "
           "functions.\n"
           "Run minimal.scn with `sendcheck replay` and the same --runtime.\n";
  }
  constexpr std::size_t most_output = 2000;
  return fmt::format("{} exits non-zero while the defect exists:\n\n    {}\n\n{}\n\n{}",
                     reproducer->file_name, reproducer->command,
                     evidence::describe(reproducer->trial),
                     indented(printable(reproducer->output.substr(0, most_output))));
}

std::string describe(const Failure& failure, const Diagnosis& diagnosis) {
  const Scenario& scenario = failure.scenario;
  const std::size_t step = failure.verdict.step;
  return (step < scenario.steps.size()
              ? "  step:     " + print(scenario.names, scenario.steps[step].action) + '\n'
              : "") +
         fmt::format("  expected: {}\n  got:      {}\n", diagnosis.expected_text,
                     diagnosis.actual_text);
}

std::string summarize(const Failure& failure, const RuntimeChoice& runtime,
                      const std::string& fault, const std::string& reproducer) {
  return fmt::format("{} on {}\n\n{}\n{}{}\n{}{}", failure.title, runtime.text(),
                     indented(print(failure.scenario)), fault,
                     failure.flaky ? "  flaky:    it does not fail in every new process\n" : "",
                     reproducer,
                     failure.output.empty() ? "" : "\nOutput:\n" + printable(failure.output));
}

} // namespace

std::string_view describe(Reproducer::Trial trial) {
  switch (trial) {
  case Reproducer::Trial::fails:
    return "It was built and run, and fails as the scenario does:";
  case Reproducer::Trial::fails_otherwise:
    return "It was built and run, and fails, but not in the way that the scenario does:";
  case Reproducer::Trial::passes:
    return "It was built and run, and does NOT show the defect. The failure may need a sanitizer\n"
           "or a certain layout of memory, or be the fault of sendcheck's adapter:";
  case Reproducer::Trial::not_built:
    break;
  }
  return "It is untested, as it could not be built and started here:";
}

Evidence gather(const Failure& failure, const RuntimeChoice& runtime,
                const reference::Profile& profile) {
  Evidence evidence;
  if (is_concurrent(failure.scenario)) {
    evidence.summary = summarize(
        failure, runtime, fuzz::describe(failure.scenario, failure.verdict),
        "There is no standalone reproducer or picture: the failure needs a schedule of threads.\n"
        "Run minimal.scn with `sendcheck replay` and the same --runtime.\n");
    return evidence;
  }
  const Diagnosis diagnosis = diagnose(failure.scenario, failure.verdict, profile);
  evidence.reproducer = best_reproducer(failure.scenario, failure.verdict, diagnosis, runtime);
  const std::string rule = diagnosis.rule
                               ? fmt::format("{}. {}", *diagnosis.rule,
                                             reference::rule_numbered(*diagnosis.rule).wording)
                               : "";
  evidence.rule = rule.empty() ? "" : "Rule " + rule;
  const std::string breaks =
      rule.empty() ? "no one rule; the fault was not traced to a step" : "rule " + rule;
  evidence.summary =
      summarize(failure, runtime, describe(failure, diagnosis) + "  breaks:   " + breaks + '\n',
                describe(evidence.reproducer));
  evidence.dot = class_graph(failure.scenario.names, diagnosis);
  evidence.svg = render_svg(evidence.dot);
  return evidence;
}

void clear_folder(const fs::path& folder) {
  for (const char* name : {"repro.c", "repro.m"}) {
    if (fs::is_regular_file(folder / name) &&
        read_file(folder / name).starts_with(reproducer_mark)) {
      fs::remove(folder / name);
    }
  }
  for (const char* name : {"summary.txt", "graph.dot", "graph.svg"}) {
    fs::remove(folder / name);
  }
}

Evidence write_folder(const fs::path& folder, const Failure& failure, const RuntimeChoice& runtime,
                      const reference::Profile& profile) {
  write_file(folder / "minimal.scn", print(failure.scenario));
  clear_folder(folder);
  Evidence evidence = gather(failure, runtime, profile);
  write_file(folder / "summary.txt", evidence.summary);
  if (evidence.reproducer) {
    write_file(folder / evidence.reproducer->file_name, evidence.reproducer->source);
  }
  if (!evidence.dot.empty()) {
    write_file(folder / "graph.dot", evidence.dot);
  }
  if (evidence.svg) {
    write_file(folder / "graph.svg", *evidence.svg);
  }
  return evidence;
}

} // namespace sendcheck::fuzz::evidence
