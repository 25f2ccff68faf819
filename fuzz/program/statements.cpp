// What the statements of all kinds of step are made of.
#include "fuzz/program/statements.h"

#include "scenario/parts.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::class_name(ClassId id) const {
  return id == self_class && program_.has("by_name") ? call("runtime_name", name(id))
                                                     : c_string(spelling_.class_name(id));
}

std::string Program::Statements::holder(ClassId id, Side side) const {
  return side == Side::meta && id != no_class ? call("isa_of", cls(id)) : cls(id);
}

std::string Program::Statements::instance(ClassId id) const {
  return call("instance", program_.has("by_name") ? name(id) : cls(id));
}

std::string Program::Statements::receiver(ClassId id, Side side) const {
  if (id == no_class) {
    return "(id)nil";
  }
  return side == Side::meta ? "(id)" + cls(id) : instance(id);
}

std::string Program::Statements::selector_name(SelectorId id) const {
  return is_named(id) ? c_string(names_[id]) : "sel_getName(sel)";
}

std::string Program::Statements::types_of(SelectorId id) const {
  if (program_.has("signatures")) {
    return call("types_of", selector_name(id));
  }
  if (program_.has("exact_methods")) {
    return "PLAIN_TYPES";
  }
  // As a compiler encodes the program's methods, which matters where selectors are typed.
  return is_resolver(id) ? R"("q24@0:8:16")" : R"("q16@0:8")";
}

std::string Program::statement(const Step& step, bool is_observed, bool catches) {
  if (plan_.loads_at_start(step)) {
    const ClassId loaded = defined_by(step.action);
    return loaded == no_class || !has("classes_by_name")
               ? ""
               : fmt::format("  {} = (Class)objc_getClass(\"{}\");\n", spelling_.variable(loaded),
                             spelling_.class_name(loaded));
  }
  if (launches_.around(step) != nullptr && !is<EndImage>(step.action)) {
    return {};
  }
  const std::string code = std::visit(Statements(*this, step, is_observed), step.action);
  if (code.empty()) {
    return {};
  }
  const bool may_throw =
      has("throws") && !is<LoadClass, LoadCategory, EndImage, SmallLists, Declare, Allocate,
                           OrderSelectors, PadSelectors>(step.action);
  if (catches && may_throw) {
    return "  TRY(" + code + ")\n";
  }
  return "  " + code + (code.ends_with('}') ? "\n" : ";\n");
}

} // namespace sendcheck::fuzz::program
