// The program compares events as text, so the wording here must match that of harness/.
// Names hold no spaces, which keeps the text unambiguous.
#include "fuzz/program/step_table.h"

#include "fuzz/program/c_string.h"
#include "scenario/printer.h"

#include <fmt/format.h>

#include <stdexcept>

namespace sendcheck::fuzz::objc {

using namespace scenario;

namespace {

std::string wording(const Names& names, Receiver receiver) {
  const char* kind = receiver.kind == Receiver::Kind::instance       ? "instance of "
                     : receiver.kind == Receiver::Kind::class_object ? "class "
                                                                     : "metaclass ";
  return kind + names[receiver.of];
}

std::string wording(const Names& names, const Event& event) {
  switch (event.kind) {
  case Event::Kind::entered:
  case Event::Kind::forwarded:
    return fmt::format("{} gets {}{} and runs {}", wording(names, event.self),
                       names[event.selector],
                       is_named(event.resolving) ? " for " + names[event.resolving] : "",
                       event.kind == Event::Kind::entered ? names[event.imp] : "forward");
  case Event::Kind::nil:
    return "the answer is nil";
  case Event::Kind::yes:
    return "the answer is yes";
  case Event::Kind::no:
    return "the answer is no";
  case Event::Kind::old_imp:
    return "the old IMP is " + (event.imp == runtime_imp ? "the runtime's own" : names[event.imp]);
  case Event::Kind::old_superclass:
    return "the old superclass is " + wording(names, event.self);
  case Event::Kind::wrong_result:
  case Event::Kind::refused:
  case Event::Kind::end_of_step:
  case Event::Kind::began:
  case Event::Kind::ended:
  case Event::Kind::returned:
  case Event::Kind::stopped:
  case Event::Kind::stuck:
    break;
  }
  throw std::logic_error("the model predicted an event that only a faulty runtime gives");
}

} // namespace

std::string step_table(const Scenario& scenario, Events trace) {
  const Names& names = scenario.names;
  std::string text = "const ScenarioStep scenario_steps[] = {\n";
  for (const Step& step : scenario.steps) {
    std::string events;
    for (const Event& event : take_step(trace)) {
      events += "\n     " + c_string(wording(names, event) + '\n');
    }
    text += fmt::format("    {{{}, {}, {},{}}},\n", step.position.line,
                        c_string(print(names, step.action)),
                        step.expected ? c_string(print(names, *step.expected)) : "NULL",
                        events.empty() ? " \"\"" : events);
  }
  return text + "    {0, \"(after the last step)\", NULL, \"\"}};\n";
}

} // namespace sendcheck::fuzz::objc
