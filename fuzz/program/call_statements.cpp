// Sends, and the steps that decide what is called.
#include "fuzz/program/statements.h"

#include "scenario/parts.h"
#include "scenario/shape_text.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::send(const Send& step) const {
  const auto [side, selector] = step.method;
  const std::string to = receiver(step.target, side);
  const LoadClass* compiled = program_.plan_.start_class(step.target);
  const bool can_be_spelled = program_.has("message_syntax") && spelling_.is_plain(selector);
  if (can_be_spelled && step.route == Route::send) {
    return message(compiled && side == Side::meta ? spelling_.class_name(step.target) : to,
                   names_[selector]);
  }
  if (can_be_spelled && step.route == Route::super && compiled &&
      compiled->superclass != no_class) {
    // `super` can only be written inside a method of the class.
    const std::string name = fmt::format("Super{}", program_.super_sends_.size() + 1);
    program_.super_sends_.push_back(fmt::format(
        "@implementation {} ({})\n{} {{ return {}; }}\n@end\n\n", spelling_.class_name(step.target),
        name, method_heading(side, spelling_.unused_selector(name)),
        message("super", names_[selector])));
    return call("call_category", c_string(name), to);
  }
  return call("by_" + std::string(keyword(step)), to,
              spelling_.selector(selector) +
                  (step.is_super() ? ", " + holder(step.target, side) : ""));
}

std::string Program::Statements::operator()(const Send& step) const {
  if (program_.has("messages")) {
    return send(step); // It notes its own result.
  }
  return noted(step.target == no_class ? "sent_to_nil" : "sent", send(step));
}

std::string Program::Statements::operator()(const Declare& step) const {
  const Layouts& layouts = program_.layouts_;
  return call("declare_types", selector_name(step.method.selector),
              c_string(method_encoding(step.shape)), layouts.number_of(step),
              '&' + layouts.variable(step.shape));
}

std::string Program::Statements::operator()(const Throw& /*step*/) const {
  return "throw_past_cleanup()";
}

std::string Program::Statements::operator()(const Redirect& step) const {
  return call("redirect_to", name(step.target), name(step.other));
}

std::string Program::Statements::operator()(const Save& step) const {
  return call("save_imp", holder(step.target, step.method.side),
              spelling_.selector(step.method.selector));
}

std::string Program::Statements::operator()(const Invoke& step) const {
  return call("invoke_kept", holder(step.target, step.method.side),
              receiver(step.target, step.method.side), spelling_.selector(step.method.selector));
}

} // namespace sendcheck::fuzz::program
