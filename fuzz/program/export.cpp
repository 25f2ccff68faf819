#include "fuzz/program/export.h"

#include "fuzz/program/program.h"
#include "reference/model/predict.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/errors.h"
#include "support/escaping.h"

#include <fmt/format.h>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// The program compares events as text, so this must match snippets/export.c.in. Names hold no
// spaces, which keeps the text unambiguous.
std::string wording(const Names& names, const Event& event) {
  static constexpr std::array receivers{"object", "instance of", "class", "metaclass"};
  if (event.is_entry()) {
    return fmt::format("{} {} gets {}{} and runs {}", receivers.at(index_of(event.self.kind)),
                       names[event.self.of], names[event.selector],
                       is_named(event.resolving) ? " for " + names[event.resolving] : "",
                       event.kind == Event::Kind::entered ? names[event.imp] : "forward");
  }
  if (event.kind == Event::Kind::old_imp) {
    return "the old IMP is " + (event.imp == runtime_imp ? "the runtime's own" : names[event.imp]);
  }
  if (event.kind == Event::Kind::old_class) {
    return fmt::format("the old {} is class {}", facts_of(event.step).gives, names[event.self.of]);
  }
  return event.kind == Event::Kind::nil ? "the answer is nil" : describe(names, event);
}

std::string table_of_steps(const Scenario& scenario, Events trace) {
  const Names& names = scenario.names;
  const auto literal = [&](const Outcome& outcome) {
    return c_string(outcome.empty() ? "nothing runs" : print(names, outcome));
  };
  std::string text = "static const Step steps[] = {\n";
  for (const Step& step : scenario.steps) {
    const Events events = take_step(trace);
    text +=
        fmt::format("  {{{}, {}, \"\"", step.position.line, c_string(print(names, step.action)));
    for (const Event& event : events) {
      text += "\n   " + c_string(wording(names, event) + '\n');
    }
    const Outcome outcome = outcome_of(step.action, events);
    const bool is_met = !step.expected || satisfies(outcome, *step.expected);
    text +=
        is_met ? "},\n" : fmt::format(", {}, {}}},\n", literal(*step.expected), literal(outcome));
  }
  return text + "  {0, \"(after the last step)\", \"\"}};\n";
}

std::string checking_program(const Scenario& scenario, const program::Dialect& dialect,
                             const reference::Profile& profile, bool is_for_suite) {
  const reference::Prediction prediction = reference::predict(scenario, profile);
  program::Program program(
      scenario, {dialect,
                 is_for_suite ? program::Language::c : program::Language::objective_c,
                 "export",
                 {is_for_suite ? "any_machine" : "message_syntax", "counts_entries", "answer",
                  "sent", "sent_to_nil", "old_imp", "old_class", "saved_registers", "siblings",
                  profile.has("metaclasses-hang-on-object") != nullptr ? "hangs_on_object" : ""},
                 prediction.imps,
                 wording,
                 profile.has("load-order-is-free") != nullptr});
  if (is_for_suite) {
    program.add_snippets("suite");
  }
  const std::size_t leading = program.plan().leading_loads();
  program.snippets().define({"steps"}, table_of_steps(scenario, prediction.trace));
  program.snippets().define(
      {"LEADING_LOADS"},
      fmt::format("#define LEADING_LOADS {} /* Steps that run before main. */\n", leading));
  std::string main = "  begin_run();\n";
  main += is_for_suite ? std::string(dialect.reset) + "  catch_forwards();\n" : "";
  for (const Step& step : std::span(scenario.steps).subspan(leading)) {
    main += fmt::format("\n{}  end_step(); /* Line {}. */\n", program.statement(step, true),
                        step.position.line);
  }
  main += fmt::format("  puts(\"{} steps agree with the model\");\n", scenario.steps.size());
  return std::move(program).finish(main);
}

} // namespace

std::string suite_program(const Scenario& scenario, const program::Dialect& dialect,
                          const reference::Profile& profile) {
  return std::string(suite_program_mark) +
         " It prints the first event that differs from `steps`, and exits 1. */\n" +
         checking_program(scenario, dialect, profile, true);
}

std::string objc_program(const Scenario& scenario) {
  if (is_concurrent(scenario)) {
    throw InputError("a scenario with a concurrent block cannot be exported: a program has no "
                     "oracle for threads. Run it with `sendcheck replay`");
  }
  return "// Written by `sendcheck export --objc`. Exits 0 if the runtime does as the model and "
         "each `=>`\n"
         "// say; else prints the first difference and exits 1.\n//\n"
         "//   clang $(pkg-config --cflags sendcheck-objc) main.m $(pkg-config --libs "
         "sendcheck-objc)\n\n" +
         checking_program(scenario, *program::dialect_of("builtin"), {}, false);
}

} // namespace sendcheck::fuzz
