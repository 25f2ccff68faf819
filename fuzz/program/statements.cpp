#include "fuzz/program/statements.h"

#include "fuzz/program/c_string.h"

#include <fmt/format.h>

namespace sendcheck::fuzz::evidence {

using namespace scenario;

namespace {

// A minimized scenario's names, such as B or f2, clash with nothing in C or in a runtime.
bool is_short(std::string_view name, std::string_view initials) {
  return initials.find(name[0]) != std::string_view::npos &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

// As a compiler encodes the program's methods, which matters where selectors are typed.
std::string types_of(SelectorId selector) {
  return is_resolver(selector) ? R"("q24@0:8:16")" : R"("q16@0:8")";
}

} // namespace

Names program_names(const Scenario& scenario) {
  const objc::Spelling spelling(scenario);
  Names names = scenario.names;
  for (std::size_t index = 0; index < names.classes.size(); ++index) {
    if (!is_short(names.classes[index], "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
      names.classes[index] = spelling.class_name(id_at<ClassId>(index));
    }
  }
  for (std::size_t index = 0; index < names.imps.size(); ++index) {
    if (!is_short(names.imps[index], "abcdefghiklmnopqrstuvwxz")) { // libm has j0 and y0.
      names.imps[index] = spelling.function(id_at<ImpId>(index));
    }
  }
  return names;
}

Statements::Statements(const Scenario& scenario, Language language, Checks checks)
    : names_(program_names(scenario)), spelling_(scenario), language_(language), checks_(checks) {}

Statements::Lines Statements::of(const Action& action, bool observed) {
  observed_ = observed;
  return std::visit([&](const auto& step) { return this->write(step); }, action);
}

std::string Statements::variable(ClassId id) const {
  if (!is_named(id)) {
    return id == self_class ? "class_of(self)" : "Nil";
  }
  // In Objective-C the bare name is a type.
  return (language_ == Language::c ? "" : "class_") + names_[id];
}

std::string Statements::selector(SelectorId id) const {
  return language_ == Language::c && is_named(id) ? "sel_registerName(" + c_string(names_[id]) + ')'
                                                  : spelling_.selector(id);
}

std::string Statements::call(Helper helper, std::string_view function,
                             const std::string& arguments) {
  helpers_.insert(helper);
  return fmt::format("{}({})", function, arguments);
}

std::string Statements::answered(const std::string& expression) {
  return (observed_ ? call(Helper::answer, "answer", expression) : expression) + ';';
}

std::string Statements::given_back(const std::string& expression) {
  const bool is_noted = observed_ && checks_.old_values;
  return (is_noted ? call(Helper::old_imp, "old_imp", expression) : expression) + ';';
}

std::string Statements::function(ImpId id) {
  functions_.insert(id);
  return "(IMP)" + names_[id];
}

std::string Statements::holder(ClassId id, Side side) const {
  return side == Side::meta ? "object_getClass((id)" + variable(id) + ')' : variable(id);
}

std::string Statements::find_method(ClassId id, Method method) const {
  return fmt::format("class_get{}Method({}, {})", method.side == Side::meta ? "Class" : "Instance",
                     variable(id), selector(method.selector));
}

std::string Statements::method_arguments(ClassId target, Entry entry) {
  return fmt::format("{}, {}, {}, {}", holder(target, entry.method.side),
                     selector(entry.method.selector), function(entry.imp),
                     types_of(entry.method.selector));
}

std::string Statements::lists(const std::vector<Entry>& entries) {
  std::string arguments;
  for (const Side side : {Side::instance, Side::meta}) {
    std::string items;
    for (const auto& [method, imp] : entries) {
      if (method.side == side) {
        items += fmt::format("{}{{{}, {}, {}}}", items.empty() ? "" : ", ",
                             is_named(method.selector) ? c_string(names_[method.selector])
                                                       : "sel_getName(sel)",
                             types_of(method.selector), function(imp));
      }
    }
    arguments += ", " + (items.empty() ? "NULL" : call(Helper::methods, "METHODS", items));
  }
  return arguments;
}

Statements::Lines Statements::write(const LoadClass& step) {
  const std::string name = c_string(names_[step.target]);
  if (language_ == Language::objective_c) {
    return {fmt::format("{} = (Class)objc_getClass({});", variable(step.target), name)};
  }
  return {call(Helper::load_class, "load_class",
               fmt::format("&{}, {}, {}{}", variable(step.target), name, variable(step.superclass),
                           lists(step.entries))) +
          ';'};
}

Statements::Lines Statements::write(const LoadCategory& step) {
  if (language_ == Language::objective_c) {
    return {};
  }
  return {
      call(Helper::load_category, "load_category", variable(step.target) + lists(step.entries)) +
      ';'};
}

Statements::Lines Statements::write(const Allocate& step) {
  const std::string& name = names_[step.target];
  Lines lines{fmt::format("{} = objc_allocateClassPair({}, {}, 0);", variable(step.target),
                          variable(step.superclass), c_string(name))};
  if (observed_ && checks_.creation) {
    lines.push_back(
        fmt::format(R"(if (!{}) note("class {} is not available");)", variable(step.target), name));
  }
  return lines;
}

Statements::Lines Statements::write(const Register& step) {
  return {"objc_registerClassPair(" + variable(step.target) + ");"};
}

Statements::Lines Statements::write(const Dispose& step) {
  return {"objc_disposeClassPair(" + variable(step.target) + ");"};
}

Statements::Lines Statements::write(const Add& step) {
  return {answered("class_addMethod(" + method_arguments(step.target, step.entry) + ')')};
}

Statements::Lines Statements::write(const Replace& step) {
  return {given_back("class_replaceMethod(" + method_arguments(step.target, step.entry) + ')')};
}

Statements::Lines Statements::write(const Set& step) {
  return {given_back(fmt::format("method_setImplementation({}, {})",
                                 find_method(step.target, step.entry.method),
                                 function(step.entry.imp)))};
}

Statements::Lines Statements::write(const Exchange& step) {
  // C leaves the order of arguments open, and finding a method may run a resolver.
  return {"{", "  Method left = " + find_method(step.target, step.method) + ';',
          "  method_exchangeImplementations(left, " + find_method(step.other, step.other_method) +
              ");",
          "}"};
}

Statements::Lines Statements::write(const Reparent& step) {
  const std::string change =
      fmt::format("class_setSuperclass({}, {})", variable(step.target), variable(step.superclass));
  if (observed_ && checks_.old_values) {
    return {R"(note("the old superclass is given as %s", class_getName()" + change + "));"};
  }
  return {change + ';'};
}

Statements::Lines Statements::write(const Flush& step) {
  return {"_objc_flush_caches(" + variable(step.target) + ");"};
}

Statements::Lines Statements::write(const Constant& step) {
  const std::string target = variable(step.target);
  const std::string fallback = variable(step.fallback);
  return {fmt::format("sendcheck_make_cache_constant({}, {});", target, fallback),
          fmt::format("sendcheck_make_cache_constant(object_getClass((id){}), "
                      "object_getClass((id){}));",
                      target, fallback)};
}

Statements::Lines Statements::write(const PadSelectors& step) {
  return {fmt::format("for (int left = {}; left > 0; left--) {{", step.count), "  char name[32];",
          R"(  sprintf(name, "pad#%d", ++padding);)", "  sel_registerName(strdup(name));", "}"};
}

Statements::Lines Statements::write(const OrderSelectors& step) {
  Lines lines;
  for (const SelectorId id : step.selectors) {
    if (is_named(id)) {
      lines.push_back("sel_registerName(" + c_string(names_[id]) + ");");
    }
  }
  return lines;
}

Statements::Lines Statements::write(const Send& step) {
  static constexpr std::array<std::pair<Helper, std::string_view>, 5> routes{{
      {Helper::send, "send"},
      {Helper::lookup, "look_up_and_call"},
      {Helper::call, "get_and_call"},
      {Helper::super, "send_super"},
      {Helper::raw_super, "send_raw_super"},
  }};
  const std::string receiver = step.target == no_class ? "nil"
                               : step.method.side == Side::meta
                                   ? "(id)" + variable(step.target)
                                   : call(Helper::instance, "instance", variable(step.target));
  const auto& [helper, name] = routes.at(index_of(step.route));
  const std::string sent = call(helper, name, receiver + ", " + selector(step.method.selector));
  constexpr std::string_view wrong = R"("the send gives a value that no IMP returned")";
  if (observed_ && step.target == no_class) {
    return {fmt::format(R"(note({} == 0 ? "the send to nil gives zero" : {});)", sent, wrong)};
  }
  if (observed_ && checks_.send_results && !is_hook(step.method.selector)) {
    return {fmt::format("if ({} != 1) note({});", sent, wrong)};
  }
  return {sent + ';'};
}

Statements::Lines Statements::write(const Responds& step) {
  return {
      answered(fmt::format("class_respondsToSelector({}, {})",
                           holder(step.target, step.method.side), selector(step.method.selector)))};
}

Statements::Lines Statements::write(const Return& /*step*/) {
  return {}; // The body goes on, and its function returns the last result.
}

} // namespace sendcheck::fuzz::evidence
