#include "fuzz/program/export.h"

#include "fuzz/program/c_string.h"
#include "fuzz/program/harness.h"
#include "fuzz/program/step_table.h"
#include "fuzz/program/step_writer.h"
#include "reference/model/predict.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"
#include "support/errors.h"

#include <fmt/format.h>

#include <set>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace objc;

namespace {

std::string class_variables(const Names& names, const Spelling& spelling, const Plan& plan) {
  std::string variables;
  std::string table;
  for (std::size_t index = 0; index < names.classes.size(); ++index) {
    const auto id = id_at<ClassId>(index);
    // Prefixed, because the runtime has classes of its own.
    const std::string runtime_name =
        plan.start_class(id) != nullptr ? spelling.class_name(id) : "SC_" + names[id];
    variables += fmt::format("static Subject {} = {{.name = {}, .runtime_name = {}}};\n",
                             spelling.variable(id), c_string(names[id]), c_string(runtime_name));
    table += spelling.subject(id) + ", ";
  }
  return variables + "Subject* const scenario_classes[] = {" + table + "NULL};\n";
}

std::string imp_functions(const Scenario& scenario, const Spelling& spelling) {
  const std::vector<const Body*> bodies = bodies_by_imp(scenario);
  std::string text;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const auto id = id_at<ImpId>(index);
    if (bodies[index] != nullptr) {
      text += fmt::format("static BOOL {}(Subject* self_class, SEL sel);\n", spelling.body(id));
    }
    text += fmt::format("HELPER Result {}(id self, SEL selector, SEL argument) {{\n"
                        "  return enter({}, {}, self, selector, argument);\n}}\n\n",
                        spelling.function(id), c_string(scenario.names[id]),
                        bodies[index] != nullptr ? spelling.body(id) : "NULL");
  }
  return text;
}

// Both sides, because a class that is not known by name is messaged as an `id`.
std::string message_declarations(const Scenario& scenario, const Spelling& spelling) {
  std::set<SelectorId> sent;
  for_each_step(scenario, [&](const Step& step) {
    if (const auto* send = std::get_if<Send>(&step.action);
        send != nullptr && spelling.is_plain(send->method.selector)) {
      sent.insert(send->method.selector);
    }
  });
  std::string text = "@protocol Messages\n";
  for (const SelectorId id : sent) {
    for (const Side side : {Side::instance, Side::meta}) {
      text += method_heading(side, scenario.names[id]) + ";\n";
    }
  }
  return text + "@end\n";
}

std::string main_function(const Scenario& scenario, const Plan& plan, StepWriter& writer) {
  std::string text = "int main(void) {\n  begin_run();\n";
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    const Step& step = scenario.steps[index];
    const std::string statement = writer.statement(step);
    if (index >= plan.leading_loads()) {
      text += fmt::format("\n  {}\n  end_step(); // Line {}.\n", statement, step.position.line);
    }
  }
  return text + "  return end_run();\n}\n";
}

std::string body_functions(const Scenario& scenario, const Spelling& spelling, StepWriter& writer) {
  std::string text;
  for (const Body& body : scenario.bodies) {
    text += fmt::format("static BOOL {}(UNUSED Subject* self_class, UNUSED SEL sel) {{\n"
                        "  BOOL claim = YES;\n",
                        spelling.body(body.imp));
    for (const Step& step : body.steps) {
      text += "  " + writer.statement(step) + '\n';
    }
    text += "  return claim;\n}\n\n";
  }
  return text;
}

} // namespace

std::string objc_program(const Scenario& scenario) {
  if (is_concurrent(scenario)) {
    throw InputError("a scenario with a concurrent block cannot be exported: a program has no "
                     "oracle for threads. Run it with `sendcheck replay`");
  }
  const Spelling spelling(scenario);
  const Plan plan(scenario, spelling);
  StepWriter writer(scenario.names, spelling, plan);
  const std::string main = main_function(scenario, plan, writer);
  const std::string bodies = body_functions(scenario, spelling, writer);

  std::string text(harness_text());
  text += "// ---- The scenario ----\n\n";
  text += class_variables(scenario.names, spelling, plan) + '\n';
  text += imp_functions(scenario, spelling);
  text += message_declarations(scenario, spelling) + '\n';
  text += writer.definitions() + bodies + main;
  text += "\n// ---- What must happen ----\n\n";
  text += step_table(scenario, reference::predict(scenario, {}).trace);
  text += fmt::format("const size_t scenario_step_count = {};\n"
                      "const size_t scenario_leading_loads = {};\n"
                      "const size_t scenario_bodies_per_step = {};\n",
                      scenario.steps.size(), plan.leading_loads(), limits::bodies_per_step);
  return text;
}

} // namespace sendcheck::fuzz
