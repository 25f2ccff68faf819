#include "fuzz/store/evidence.h"

#include "fuzz/diagnosis/class_graph.h"
#include "fuzz/program/race_program.h"
#include "fuzz/store/tracker_report.h"
#include "fuzz/symbols/source_map.h"
#include "reference/rules/rules.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/escaping.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/sanitizer.h"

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
  // A compiler's errors come after its warnings.
  const std::string& output = reproducer->output;
  const bool shows_end =
      reproducer->trial == Reproducer::Trial::not_built && output.size() > most_output;
  return fmt::format(
      "{} exits non-zero while the defect exists:\n\n    {}\n\n{}\n\n{}", reproducer->file_name,
      reproducer->command, evidence::describe(reproducer->trial),
      indented(printable(output.substr(shows_end ? output.size() - most_output : 0, most_output))));
}

std::string failing_step(const Failure& failure) {
  const Scenario& scenario = failure.scenario;
  const std::size_t step = failure.verdict.step;
  return step < scenario.steps.size() ? print(scenario.names, scenario.steps[step].action) : "";
}

std::string headline(const Failure& failure, const Telling& telling) {
  const Verdict& verdict = failure.verdict;
  const std::string step = telling.step.empty() ? "" : " at `" + telling.step + '`';
  if (!verdict.is_fatal() || !verdict.breach.empty()) {
    return verdict.account.empty() ? "Wrong result" + step + ": " + telling.got +
                                         " (expected: " + telling.expected + ')'
                                   : "Race: " + telling.got;
  }
  const bool has_place = !verdict.place.empty() && verdict.place.front() != "?";
  return (verdict.symptom == Symptom::hang ? "Hang" : "Crash (" + verdict.cause + ')') +
         (has_place ? " in " + demangled(verdict.place.front()) : "") + step;
}

std::string summarize(const Failure& failure, const RuntimeChoice& runtime,
                      const std::string& fault, const std::string& reproducer) {
  const std::string debugger = debugger_command(failure.scenario, "minimal.scn", runtime);
  return fmt::format(
      "{} on {}\n\n{}\n{}{}\n{}{}{}", failure.title, runtime.text(),
      indented(print(failure.scenario)), fault,
      failure.flaky ? "  flaky:    it does not fail in every new process\n" : "", reproducer,
      debugger.empty() ? ""
                       : "\nTo open it in a debugger, in this folder:\n\n" + indented(debugger),
      failure.output.empty() ? "" : "\nOutput:\n" + printable(failure.output));
}

Telling gather_race(const Failure& failure, const RuntimeChoice& runtime,
                    const reference::Profile& profile, Evidence& evidence) {
  evidence.reproducer = race_reproducer(failure.scenario, failure.verdict, runtime, profile);
  evidence.timeline = reference::timeline_of(failure.scenario, failure.verdict.history);
  evidence.summary = summarize(
      failure, runtime, fuzz::describe(failure.scenario, failure.verdict),
      evidence.reproducer ? describe(evidence.reproducer)
                          : "There is no standalone reproducer or picture: the failure needs a "
                            "schedule of threads.\n"
                            "Run minimal.scn with `sendcheck replay` and the same --runtime.\n");
  return {failing_step(failure),
          "what the steps would give, one after another, in some order",
          describe_actual(failure.scenario.names, failure.verdict),
          {}};
}

Telling gather_serial(const Failure& failure, const RuntimeChoice& runtime,
                      const reference::Profile& profile, Evidence& evidence) {
  const Diagnosis diagnosis = diagnose(failure.scenario, failure.verdict, profile);
  evidence.reproducer = best_reproducer(failure.scenario, failure.verdict, diagnosis, runtime);
  Telling telling{
      failing_step(failure), diagnosis.expected_text, diagnosis.actual_text,
      std::string(diagnosis.rule ? reference::rule_numbered(*diagnosis.rule).wording : "")};
  const std::string rule =
      diagnosis.rule ? fmt::format("{}. {}", *diagnosis.rule, telling.behaviour) : "";
  evidence.rule = rule.empty() ? "" : "Rule " + rule;
  const std::string fault =
      fmt::format("{}  expected: {}\n  got:      {}\n  breaks:   {}\n{}",
                  telling.step.empty() ? "" : "  step:     " + telling.step + '\n',
                  telling.expected, telling.got,
                  rule.empty() ? "no one rule; the fault was not traced to a step" : "rule " + rule,
                  printable(failure.verdict.backtrace));
  evidence.summary = summarize(failure, runtime, fault, describe(evidence.reproducer));
  evidence.dot = class_graph(failure.scenario.names, diagnosis);
  evidence.svg = render_svg(evidence.dot);
  return telling;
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
  const Telling telling = (is_concurrent(failure.scenario) ? gather_race : gather_serial)(
      failure, runtime, profile, evidence);
  evidence.headline = headline(failure, telling);
  evidence.tracker_report = tracker_report(failure, telling, evidence, runtime);
  return evidence;
}

std::string debugger_command(const Scenario& scenario, const fs::path& file,
                             const RuntimeChoice& runtime) {
  if (has_stop(scenario) && !sanitizer::watches_threads()) {
    return {};
  }
  const RuntimeChoice absolute{runtime.kind,
                               runtime.library.empty() ? "" : fs::absolute(runtime.library)};
  return fmt::format("gdb -q -ex run --args {} debug --runtime {} {}",
                     shell_word(installation::tool().string()), shell_word(absolute.text()),
                     shell_word(file.string()));
}

void clear_folder(const fs::path& folder) {
  for (const auto& [name, mark] : {std::pair("repro.c", reproducer_mark),
                                   {"repro.m", reproducer_mark},
                                   {"report.md", tracker_report_mark}}) {
    if (fs::is_regular_file(folder / name) && read_file(folder / name).starts_with(mark)) {
      fs::remove(folder / name);
    }
  }
  for (const char* name : {"summary.txt", "timeline.txt", "graph.dot", "graph.svg"}) {
    fs::remove(folder / name);
  }
}

Evidence write_folder(const fs::path& folder, const Failure& failure, const RuntimeChoice& runtime,
                      const reference::Profile& profile) {
  write_file(folder / "minimal.scn", print(failure.scenario));
  clear_folder(folder);
  Evidence evidence = gather(failure, runtime, profile);
  write_file(folder / "summary.txt", evidence.summary);
  write_file(folder / "report.md", evidence.tracker_report);
  if (evidence.reproducer) {
    write_file(folder / evidence.reproducer->file_name, evidence.reproducer->source);
  }
  if (!evidence.timeline.empty()) {
    write_file(folder / "timeline.txt", draw_timeline(evidence.timeline));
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
