// The steps that make and change classes.
#include "fuzz/program/statements.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::old_class(const Action& step, const std::string& result) const {
  return noted("old_class", result, c_string(facts_of(step).gives));
}

std::string Program::Statements::find(ClassId id, Method method) const {
  return call(method.side == Side::meta ? "class_getClassMethod" : "class_getInstanceMethod",
              cls(id), spelling_.selector(method.selector));
}

std::string Program::Statements::install(const char* function, ClassId id, Entry entry) const {
  const auto [side, selector] = entry.method;
  return call(function, holder(id, side), spelling_.selector(selector),
              program_.imp_value(entry.imp), types_of(selector));
}

std::string Program::Statements::operator()(const Allocate& step) const {
  return call("allocated", name(step.target), c_string(names_[step.target]),
              call("objc_allocateClassPair", cls(step.superclass), class_name(step.target), 0));
}

std::string Program::Statements::operator()(const Register& step) const {
  return call("objc_registerClassPair", cls(step.target));
}

std::string Program::Statements::operator()(const Dispose& step) const {
  return call("dispose", cls(step.target));
}

std::string Program::Statements::operator()(const Add& step) const {
  return noted("answer", install("class_addMethod", step.target, step.entry));
}

std::string Program::Statements::operator()(const Replace& step) const {
  return noted("old_imp", install("class_replaceMethod", step.target, step.entry));
}

std::string Program::Statements::operator()(const Set& step) const {
  const std::string method = find(step.target, step.entry.method);
  return noted("old_imp",
               call("method_setImplementation", method, program_.imp_value(step.entry.imp)));
}

// C leaves the order of arguments open, and finding a method may run a resolver.
std::string Program::Statements::operator()(const Exchange& step) const {
  return fmt::format(
      "{{\n    Method left = {};\n    {};\n  }}", find(step.target, step.method),
      call("method_exchangeImplementations", "left", find(step.other, step.other_method)));
}

std::string Program::Statements::operator()(const Reparent& step) const {
  return old_class(step, call("class_setSuperclass", cls(step.target), cls(step.superclass)));
}

std::string Program::Statements::operator()(const SetClass& step) const {
  return old_class(step, call("object_setClass", instance(step.target), cls(step.other)));
}

std::string Program::Statements::operator()(const Flush& step) const {
  return call("_objc_flush_caches", cls(step.target));
}

std::string Program::Statements::operator()(const Constant& step) const {
  const auto on = [&](Side side) {
    return call("sendcheck_make_cache_constant", holder(step.target, side),
                holder(step.fallback, side));
  };
  return on(Side::instance) + ";\n  " + on(Side::meta);
}

std::string Program::Statements::operator()(const PadSelectors& step) const {
  return call("register_selectors", step.count);
}

std::string Program::Statements::operator()(const OrderSelectors& step) const {
  std::string text;
  for (const SelectorId id : step.selectors) {
    text += is_named(id)
                ? (text.empty() ? "" : ";\n  ") + call("sel_registerName", c_string(names_[id]))
                : "";
  }
  return text;
}

std::string Program::Statements::operator()(const Responds& step) const {
  return noted("answer", call("class_respondsToSelector", holder(step.target, step.method.side),
                              spelling_.selector(step.method.selector)));
}

} // namespace sendcheck::fuzz::program
