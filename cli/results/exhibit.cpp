#include "cli/results/exhibit.h"

#include "scenario/parts.h"
#include "scenario/printer.h"
#include "support/escaping.h"

#include <algorithm>

namespace sendcheck::cli {
namespace {

using namespace scenario;

/// The events around the first that differs.
std::vector<TraceRow> trace_rows(const Names& names, const fuzz::Verdict& verdict) {
  constexpr std::size_t context = 12;
  const Event end{Event::Kind::end_of_step};
  const bool is_fatal = verdict.is_fatal();
  const std::string ending = is_fatal ? describe_actual(names, verdict) : describe(names, end);
  if (!verdict.account.empty()) {
    return {{"an order of steps that the rules allow", describe_actual(names, verdict), true}};
  }
  const auto text = [&](const Trace& trace, std::size_t index, const std::string& last) {
    return index < trace.size() ? describe(names, trace[index]) : index == trace.size() ? last : "";
  };
  const std::size_t divergence = verdict.divergence();
  const std::size_t count = std::max(verdict.expected.size(), verdict.actual.size()) + 1;
  std::vector<TraceRow> rows;
  if (divergence > context) {
    rows.push_back({"...", "..."});
  }
  for (std::size_t index = divergence - std::min(divergence, context); index < count; ++index) {
    if (index > divergence + context) {
      rows.push_back({"...", "..."});
      break;
    }
    rows.push_back({text(verdict.expected, index, describe(names, end)),
                    text(verdict.actual, index, ending), index == divergence});
  }
  return rows;
}

} // namespace

Exhibit exhibit(const std::filesystem::path& file, const fuzz::RuntimeChoice& runtime,
                const fuzz::evidence::Failure& failure, const fuzz::evidence::Evidence& evidence) {
  const std::string text = print(failure.scenario);
  const std::size_t start = print(first_steps(failure.scenario, failure.verdict.step)).size();
  const std::size_t end = print(first_steps(failure.scenario, failure.verdict.step + 1)).size();
  Exhibit exhibit{.file = file,
                  .symptom = std::string(name_of(failure.verdict.symptom)),
                  .flaky = failure.flaky,
                  .rule = evidence.rule,
                  .steps_before = text.substr(0, start),
                  .failing_step = text.substr(start, end - start),
                  .steps_after = text.substr(end),
                  .trace = trace_rows(failure.scenario.names, failure.verdict),
                  .output = failure.output,
                  .dot = evidence.dot,
                  .svg = evidence.svg.value_or(""),
                  .headline = evidence.headline,
                  .backtrace = failure.verdict.backtrace,
                  .debugger_command =
                      fuzz::evidence::debugger_command(failure.scenario, file, runtime),
                  .timeline = evidence.timeline};
  if (const auto& reproducer = evidence.reproducer) {
    exhibit.command = reproducer->command;
    exhibit.source_name = reproducer->file_name;
    exhibit.source = reproducer->source;
    exhibit.trial = fuzz::evidence::describe(reproducer->trial);
    exhibit.trial_output = reproducer->output;
  } else {
    exhibit.command = "sendcheck replay --runtime " + shell_word(runtime.text()) + ' ' +
                      shell_word(file.string());
  }
  return exhibit;
}

} // namespace sendcheck::cli
