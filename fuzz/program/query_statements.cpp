// The steps that ask a runtime what it holds.
#include "fuzz/program/statements.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::operator()(const GetMethod& step) const {
  return call("get_method", cls(step.target), step.method.side == Side::meta ? "'+'" : "'-'",
              spelling_.selector(step.method.selector));
}

std::string Program::Statements::operator()(const ListMethods& step) const {
  return call("list_methods", cls(step.target));
}

std::string Program::Statements::operator()(const FindClass& step) const {
  return call("find_class", class_name(step.target));
}

std::string Program::Statements::operator()(const ListClasses& /*step*/) const {
  return "list_classes()";
}

std::string Program::Statements::operator()(const GetLinks& step) const {
  return call("get_links", cls(step.target));
}

std::string Program::Statements::operator()(const GetClass& step) const {
  return call("note_value", c_string("the object's class is"),
              call("object_getClass", instance(step.target)));
}

std::string Program::Statements::operator()(const AuditIvars& step) const {
  return call("audit_ivars", cls(step.target));
}

std::string Program::Statements::operator()(const AuditProtocols& step) const {
  return call("audit_protocols", cls(step.target));
}

std::string Program::Statements::operator()(const AuditCalls& step) const {
  return call("audit_calls", cls(step.target));
}

} // namespace sendcheck::fuzz::program
