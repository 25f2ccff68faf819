#include "fuzz/program/program.h"

#include "fuzz/program/needs.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/shape_text.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::program {

using namespace scenario;

namespace {

/// An array of the strings that ends in NULL.
std::string string_table(std::string_view variable, const std::vector<std::string>& strings) {
  std::string text = fmt::format("static const char *const {}[] = {{\n", variable);
  for (const std::string& each : strings) {
    text += "  " + c_string(each) + ",\n";
  }
  return text + "  NULL};\n";
}

std::string includes(const Dialect& dialect) {
  if (!dialect.header_in_tree.empty()) {
    return fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#else\n#include <{1}>\n#endif\n",
                       dialect.header_in_tree, dialect.headers[0]);
  }
  std::string text;
  for (const std::string_view header : dialect.headers) {
    text += header.empty() ? "" : fmt::format("#include <{}>\n", header);
  }
  return text;
}

} // namespace

Program::Program(const Scenario& scenario, Style style)
    : scenario_(scenario), style_(std::move(style)),
      spelling_(scenario, style_.language, has("short_names")),
      plan_(scenario, spelling_, style_.language),
      layouts_(scenario, {has("saved_registers"), has("vector_count"), has("any_machine")}),
      launches_(scenario) {
  settle_features();
  settle_imps();
  gather_snippets();
}

void Program::settle_features() {
  style_.features.merge(needs_of(scenario_));
  for (const std::string_view feature : style_.dialect.features) {
    style_.features.emplace(feature);
  }
  if (has("any_machine") && has("signatures")) {
    style_.features.insert({"stret", "fpret", "fp2ret", "x87"});
  }
  if (has("messages")) {
    style_.features.erase("message_syntax");
  }
  for (const Step& step : scenario_.steps) {
    if (is<EndImage>(step.action) && has_open_order(*launches_.around(step))) {
      style_.features.emplace("open_loads");
    }
  }
}

void Program::gather_snippets() {
  const bool by_name = has("by_name");
  const std::pair<std::string_view, bool> files[]{
      {"common", true},
      {"names", by_name},
      {"objects", by_name},
      {"queries", by_name},
      {"audits", has("audits")},
      {"calls", by_name || has("throws")},
      {"signatures", has("signatures")},
      {"messages", has("messages")},
      {"images", has("images")},
      {style_.dialect.snippets, true},
      {style_.dialect.own_snippets, by_name && !style_.dialect.own_snippets.empty()},
      {"routes", has("messages")},
      {style_.snippets, true}};
  for (const auto& [file, is_needed] : files) {
    if (is_needed) {
      snippets_.add(snippet_file(file), style_.features);
    }
  }
  const auto define_macro = [&](const char* macro, const auto& value) {
    snippets_.define({macro}, fmt::format("#define {} {}\n", macro, value));
  };
  define_macro("BODIES_PER_STEP", limits::bodies_per_step);
  define_macro("MOST_ARGUMENTS", limits::arguments);
  define_macro("FIXED_SELECTORS", fixed_selector_count);
  define_macro("PLAIN_TYPES", c_string(default_encoding));
  std::vector<std::string> classes;
  for (std::size_t index = 0; index < scenario_.names.classes.size(); ++index) {
    classes.push_back(spelling_.class_name(id_at<ClassId>(index)));
  }
  snippets_.define({"subjects"}, subjects());
  snippets_.define({"runtime_names"}, string_table("runtime_names", classes));
  snippets_.define({"selector_names"}, string_table("selector_names", scenario_.names.selectors));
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

std::string Program::body_heading(ImpId id) const {
  return fmt::format("static int body_of_{}({}, SEL sel)", spelling_.function(id),
                     has("by_name") ? "Class *self_name" : "Class self_class");
}

std::string Program::bodies() {
  std::string text;
  for (const Body& body : scenario_.bodies) {
    text += body_heading(body.imp) + " {\n";
    bool result = true, catches = false;
    for (const Step& step : body.steps) {
      catches = catches || is<Catch>(step.action);
      text += statement(step, true, catches);
      result = is<Return>(step.action) ? std::get<Return>(step.action).result : result;
    }
    text += fmt::format("  return {:d};\n}}\n\n", result);
  }
  return text;
}

std::string Program::finish(const std::string& main, const std::string& helpers) && {
  const std::string functions = bodies() + helpers; // It may add to the super sends.
  const std::string code =
      imps() + (has("message_syntax") ? messages() : "") + implementations() +
      fmt::format("{}{}int main(void) {{\n{}}}\n", fmt::join(super_sends_, ""), functions, main);
  std::string text = includes(style_.dialect);
  text += snippets_.take_for("c_headers prologue subjects");
  return text + snippets_.take_for(code) + "/* The scenario. */\n\n" + code;
}

} // namespace sendcheck::fuzz::program
