// The steps that make, mark, count and free objects.
#include "fuzz/program/statements.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::object(ClassId id) const {
  return id == no_class ? "nil" : call("object_named", name(id));
}

// Where selectors are typed, a compiled one is another pointer.
std::string Program::Statements::key(Method method) const {
  return call("sel_registerName", selector_name(method.selector));
}

std::string Program::Statements::operator()(const NewObject& step) const {
  return call("new_object", name(step.target), cls(step.made_as));
}

std::string Program::Statements::operator()(const NewTagged& step) const {
  return call("new_tagged", name(step.target), cls(step.made_as));
}

std::string Program::Statements::operator()(const Destroy& step) const {
  return call("destroy_object", name(step.target));
}

std::string Program::Statements::operator()(const Associate& step) const {
  return call("objc_setAssociatedObject", object(step.target), key(step.key), object(step.value),
              "OBJC_ASSOCIATION_ASSIGN");
}

std::string Program::Statements::operator()(const GetAssociation& step) const {
  return call("note_value", c_string("the associated object is"),
              call("objc_getAssociatedObject", object(step.target), key(step.key)));
}

std::string Program::Statements::operator()(const Own& step) const {
  return call("objc_setAssociatedObject", object(step.target),
              call("key_of_owned", selector_name(step.key.selector)), object(step.value),
              "OBJC_ASSOCIATION_RETAIN_NONATOMIC");
}

std::string Program::Statements::operator()(const Dissociate& step) const {
  return call("objc_removeAssociatedObjects", object(step.target));
}

std::string Program::Statements::operator()(const Synchronize& step) const {
  return call("synchronize_on", object(step.target));
}

std::string Program::Statements::operator()(const AddCounting& step) const {
  return call("add_counting", cls(step.target));
}

std::string Program::Statements::operator()(const Retain& step) const {
  return call("retain_object", object(step.target));
}

std::string Program::Statements::operator()(const Release& step) const {
  return call("objc_release", object(step.target));
}

std::string Program::Statements::operator()(const Alloc& step) const {
  return call("alloc_object", cls(step.target));
}

} // namespace sendcheck::fuzz::program
