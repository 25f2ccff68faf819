#include "fuzz/program/program.h"

#include "scenario/limits.h"
#include "scenario/parts.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::program {

using namespace scenario;

Program::Program(const Scenario& scenario, Style style)
    : scenario_(scenario), style_(std::move(style)),
      spelling_(scenario, style_.language, has("short_names")),
      plan_(scenario, spelling_, style_.language) {
  for (const std::string_view feature : style_.dialect.features) {
    style_.features.emplace(feature);
  }
  for (const std::string_view file :
       {std::string_view("common"), style_.dialect.snippets, style_.snippets}) {
    snippets_.add(snippet_file(file), style_.features);
  }
  snippets_.define({"subjects"}, subjects());
  snippets_.define({"BODIES_PER_STEP"},
                   fmt::format("#define BODIES_PER_STEP {}\n", limits::bodies_per_step));
}

std::string Program::subjects() const {
  std::string variables, rows;
  for (std::size_t index = 0; index < scenario_.names.classes.size(); ++index) {
    const auto id = id_at<ClassId>(index);
    variables += "static Class " + spelling_.variable(id) + ";\n";
    rows += fmt::format("  {{{}, &{}{}}},\n", c_string(scenario_.names[id]), spelling_.variable(id),
                        plan_.start_class(id) != nullptr ? ", " + c_string(spelling_.class_name(id))
                                                         : "");
  }
  return variables + "static Subject subjects[] = {\n" + rows + "  {\"<unknown receiver>\"}};\n";
}

std::string Program::imps() const {
  const std::vector<const Body*> bodies = bodies_by_imp(scenario_);
  std::string text;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const std::string function = spelling_.function(id_at<ImpId>(index));
    const std::string body = bodies[index] != nullptr ? "body_of_" + function : "NULL";
    text += bodies[index] != nullptr ? "static int " + body + "(Class self_class, SEL sel);\n" : "";
    text += fmt::format("static Result {}(id self, SEL _cmd, SEL missing) {{ return enter({}, {}, "
                        "self, _cmd, missing); }}\n",
                        function, c_string(scenario_.names.imps[index]), body);
  }
  return text + '\n';
}

// Both sides, because a class that is not known by name is messaged as an `id`.
std::string Program::messages() const {
  std::set<std::string> headings;
  for_each_step(scenario_, [&](const Step& step) {
    if (const auto* send = std::get_if<Send>(&step.action);
        send && spelling_.is_plain(send->method.selector)) {
      for (const Side side : {Side::instance, Side::meta}) {
        headings.insert(method_heading(side, scenario_.names[send->method.selector]) + ";\n");
      }
    }
  });
  return fmt::format("@protocol Messages\n{}@end\n\n", fmt::join(headings, ""));
}

std::string Program::implementations() const {
  std::string text;
  std::size_t categories = 0;
  for (const Step& step : scenario_.steps) {
    if (!plan_.loads_at_start(step)) {
      continue;
    }
    std::string name = spelling_.class_name(target_of(step.action));
    if (const ClassId* superclass = superclass_of(step.action); superclass == nullptr) {
      name += fmt::format(" (Category{})", ++categories);
      text += "@interface " + name + " @end\n";
    } else if (*superclass != no_class) {
      text += "@interface " + name + " : " + spelling_.class_name(*superclass) + " @end\n";
    } else {
      text += "__attribute__((objc_root_class)) @interface " + name + " { Class isa; } @end\n";
      text += has("message_syntax") ? "@interface " + name + " (Messages) <Messages> @end\n" : "";
    }
    text += "@implementation " + name + '\n';
    for (const auto& [method, imp] : entries_of(step.action)) {
      const std::string selector = scenario_.names[method.selector];
      text += fmt::format("{} {{ return {}(self, _cmd, {}); }}\n",
                          method_heading(method.side, selector), spelling_.function(imp),
                          selector.ends_with(':') ? "missing" : "NULL");
    }
    text += "@end\n\n";
  }
  return text;
}

std::string Program::bodies() {
  std::string text;
  for (const Body& body : scenario_.bodies) {
    text +=
        "static int body_of_" + spelling_.function(body.imp) + "(Class self_class, SEL sel) {\n";
    bool result = true;
    for (const Step& step : body.steps) {
      text += statement(step, true);
      result = is<Return>(step.action) ? std::get<Return>(step.action).result : result;
    }
    text += fmt::format("  return {:d};\n}}\n\n", result);
  }
  return text;
}

std::string Program::finish(const std::string& main) && {
  const std::string functions = bodies(); // It may add to the super sends.
  const std::string code =
      imps() + (has("message_syntax") ? messages() : "") + implementations() +
      fmt::format("{}{}int main(void) {{\n{}}}\n", fmt::join(super_sends_, ""), functions, main);
  std::string text;
  for (const std::string_view header : style_.dialect.headers) {
    text += header.empty() ? "" : fmt::format("#include <{}>\n", header);
  }
  text += snippets_.take_for("c_headers prologue subjects");
  return text + snippets_.take_for(code) + "/* The scenario. */\n\n" + code;
}

} // namespace sendcheck::fuzz::program
