// What each step does, as C.
#include "fuzz/program/program.h"

#include "scenario/parts.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::program {

using namespace scenario;

class Program::Statements {
public:
  Statements(Program& program, bool is_observed) : program_(program), is_observed_(is_observed) {}

  template <class Step>
  std::string operator()(const Step& /*step*/) const {
    return "abort()";
  }
  std::string operator()(const LoadClass& step) const {
    return call("load_class", '&' + cls(step.target), class_name(step.target), cls(step.superclass),
                lists(step.entries));
  }
  std::string operator()(const LoadCategory& step) const {
    return call("load_category", cls(step.target), lists(step.entries));
  }
  std::string operator()(const Allocate& step) const {
    return call("allocated", '&' + cls(step.target), c_string(names_[step.target]),
                call("objc_allocateClassPair", cls(step.superclass), class_name(step.target), 0));
  }
  std::string operator()(const Register& step) const {
    return call("objc_registerClassPair", cls(step.target));
  }
  std::string operator()(const Dispose& step) const { return call("dispose", cls(step.target)); }
  std::string operator()(const Add& step) const {
    return noted("answer", install("class_addMethod", step.target, step.entry));
  }
  std::string operator()(const Replace& step) const {
    return noted("old_imp", install("class_replaceMethod", step.target, step.entry));
  }
  std::string operator()(const Set& step) const {
    return noted("old_imp", call("method_setImplementation", find(step.target, step.entry.method),
                                 imp(step.entry.imp)));
  }
  // C leaves the order of arguments open, and finding a method may run a resolver.
  std::string operator()(const Exchange& step) const {
    return fmt::format(
        "{{\n    Method left = {};\n    {};\n  }}", find(step.target, step.method),
        call("method_exchangeImplementations", "left", find(step.other, step.other_method)));
  }
  std::string operator()(const Reparent& step) const {
    return old_class(step, call("class_setSuperclass", cls(step.target), cls(step.superclass)));
  }
  std::string operator()(const SetClass& step) const {
    return old_class(step,
                     call("object_setClass", call("instance", cls(step.target)), cls(step.other)));
  }
  std::string operator()(const Flush& step) const {
    return call("_objc_flush_caches", cls(step.target));
  }
  std::string operator()(const Constant& step) const {
    const auto on = [&](Side side) {
      return call("sendcheck_make_cache_constant", holder(step.target, side),
                  holder(step.fallback, side));
    };
    return on(Side::instance) + ";\n  " + on(Side::meta);
  }
  std::string operator()(const PadSelectors& step) const {
    return call("register_selectors", step.count);
  }
  std::string operator()(const OrderSelectors& step) const {
    std::string text;
    for (const SelectorId id : step.selectors) {
      text += is_named(id)
                  ? (text.empty() ? "" : ";\n  ") + call("sel_registerName", c_string(names_[id]))
                  : "";
    }
    return text;
  }
  std::string operator()(const Send& step) const {
    return noted(step.target == no_class ? "sent_to_nil" : "sent", send(step));
  }
  std::string operator()(const Responds& step) const {
    return noted("answer", call("class_respondsToSelector", holder(step.target, step.method.side),
                                spelling_.selector(step.method.selector)));
  }
  std::string operator()(const Return& /*the body's function returns it*/) const { return {}; }

private:
  static std::string call(std::string_view function, const auto&... arguments) {
    return fmt::format("{}({})", function,
                       fmt::join(std::array{fmt::format("{}", arguments)...}, ", "));
  }

  // As a compiler encodes the program's methods, which matters where selectors are typed.
  static std::string types_of(SelectorId id) {
    return is_resolver(id) ? R"("q24@0:8:16")" : R"("q16@0:8")";
  }

  [[nodiscard]] std::string noted(const char* helper, const std::string& result,
                                  const auto&... more) const {
    return is_observed_ && program_.has(helper) ? call(helper, more..., result) : result;
  }
  [[nodiscard]] std::string old_class(const Action& step, const std::string& result) const {
    return noted("old_class", result, c_string(facts_of(step).gives));
  }

  [[nodiscard]] std::string cls(ClassId id) const { return spelling_.variable(id); }
  [[nodiscard]] std::string class_name(ClassId id) const {
    return c_string(spelling_.class_name(id));
  }
  [[nodiscard]] std::string imp(ImpId id) const { return "(IMP)" + spelling_.function(id); }
  [[nodiscard]] std::string holder(ClassId id, Side side) const {
    return side == Side::meta && id != no_class ? call("isa_of", cls(id)) : cls(id);
  }
  [[nodiscard]] std::string find(ClassId id, Method method) const {
    return call(method.side == Side::meta ? "class_getClassMethod" : "class_getInstanceMethod",
                cls(id), spelling_.selector(method.selector));
  }
  [[nodiscard]] std::string install(const char* function, ClassId id, Entry entry) const {
    const auto [side, selector] = entry.method;
    return call(function, holder(id, side), spelling_.selector(selector), imp(entry.imp),
                types_of(selector));
  }

  [[nodiscard]] std::string lists(const std::vector<Entry>& entries) const {
    std::array<std::vector<std::string>, 2> sides;
    for (const auto& [method, id] : entries) {
      const std::string name =
          is_named(method.selector) ? c_string(names_[method.selector]) : "sel_getName(sel)";
      sides.at(index_of(method.side))
          .push_back(fmt::format("{{{}, {}, {}}}", name, types_of(method.selector), imp(id)));
    }
    const auto list = [](const auto& items) {
      return items.empty() ? "NULL" : fmt::format("METHODS({})", fmt::join(items, ", "));
    };
    return list(sides[0]) + ", " + list(sides[1]);
  }

  [[nodiscard]] std::string send(const Send& step) const {
    const auto [side, selector] = step.method;
    const std::string receiver = step.target == no_class ? "(id)nil"
                                 : side == Side::meta    ? "(id)" + cls(step.target)
                                                         : call("instance", cls(step.target));
    const LoadClass* compiled = program_.plan_.start_class(step.target);
    const bool can_be_spelled = program_.has("message_syntax") && spelling_.is_plain(selector);
    if (can_be_spelled && step.route == Route::send) {
      return message(compiled && side == Side::meta ? spelling_.class_name(step.target) : receiver,
                     names_[selector]);
    }
    if (can_be_spelled && step.route == Route::super && compiled &&
        compiled->superclass != no_class) {
      // `super` can only be written inside a method of the class.
      const std::string name = fmt::format("Super{}", program_.super_sends_.size() + 1);
      program_.super_sends_.push_back(
          fmt::format("@implementation {} ({})\n{} {{ return {}; }}\n@end\n\n",
                      spelling_.class_name(step.target), name,
                      method_heading(side, spelling_.unused_selector(name)),
                      message("super", names_[selector])));
      return call("call_category", c_string(name), receiver);
    }
    return call("by_" + std::string(keyword(step)), receiver,
                spelling_.selector(selector) +
                    (step.is_super() ? ", " + holder(step.target, side) : ""));
  }

  Program& program_;
  bool is_observed_;
  const Names& names_ = program_.scenario_.names;
  const Spelling& spelling_ = program_.spelling_;
};

std::string Program::statement(const Step& step, bool is_observed) {
  if (!plan_.loads_at_start(step)) {
    const std::string code = std::visit(Statements(*this, is_observed), step.action);
    return code.empty() ? "" : "  " + code + (code.ends_with('}') ? "\n" : ";\n");
  }
  const ClassId loaded = defined_by(step.action);
  return loaded == no_class || !has("classes_by_name")
             ? ""
             : fmt::format("  {} = (Class)objc_getClass(\"{}\");\n", spelling_.variable(loaded),
                           spelling_.class_name(loaded));
}

} // namespace sendcheck::fuzz::program
