#include "scenario/printer.h"

#include "scenario/parts.h"

namespace sendcheck::scenario {
namespace {

void append(std::string& text, const Names& names, const Action& action) {
  text += keyword(action);
  if (const auto* pad = std::get_if<PadSelectors>(&action)) {
    text += ' ' + std::to_string(pad->count);
  } else if (const auto* result = std::get_if<Return>(&action)) {
    text += result->result ? " yes" : " no";
  }
  const auto* constant = std::get_if<Constant>(&action);
  const ClassId* superclass = constant != nullptr ? &constant->fallback : superclass_of(action);
  const bool has_sides = !std::holds_alternative<OrderSelectors>(action);
  for_each_part(action, Overloaded{
                            [&](const ClassId& id) {
                              if (&id != superclass || id != no_class) {
                                (text += &id == superclass ? " : " : " ") += names[id];
                              }
                            },
                            [&](Method method) { text += method.side == Side::meta ? " +" : " -"; },
                            [&](SelectorId id) { (text += has_sides ? "" : " -") += names[id]; },
                            [&](ImpId id) { (text += '=') += names[id]; },
                        });
}

void append(std::string& text, const Names& names, const Step& step) {
  if (step.thread != 0) {
    text += "thread " + std::to_string(step.thread);
    if (step.stop != no_stop) {
      text += " stop " + (step.stop == any_stop ? "any" : std::to_string(step.stop));
    }
    text += ": ";
  }
  append(text, names, step.action);
  if (step.expected) {
    text += step.expected->empty() ? "  =>" : "  => " + print(names, *step.expected);
  }
}

std::string print(const Names& names, const OutcomeItem& item) {
  const std::string self = item.self == no_class ? "" : '(' + names[item.self] + ')';
  switch (item.kind) {
  case OutcomeItem::Kind::imp:
    return names[item.imp] + self;
  case OutcomeItem::Kind::forward:
    return "forward" + self;
  case OutcomeItem::Kind::nil:
    return "nil";
  case OutcomeItem::Kind::yes:
    return "yes";
  case OutcomeItem::Kind::no:
    return "no";
  }
  return {};
}

std::string describe_message(const Names& names, const Event& event) {
  std::string selector = names[event.selector];
  if (event.resolving != no_selector) {
    selector += "@selector(" + names[event.resolving] + ')';
  }
  switch (event.self.kind) {
  case Receiver::Kind::instance:
    return "-[" + names[event.self.of] + ' ' + selector + ']';
  case Receiver::Kind::class_object:
    return "+[" + names[event.self.of] + ' ' + selector + ']';
  case Receiver::Kind::metaclass_object:
    return "+[" + names[event.self.of] + "'s metaclass " + selector + ']';
  case Receiver::Kind::unknown:
    break;
  }
  return "[<unknown receiver> " + selector + ']';
}

} // namespace

std::string print(const Scenario& scenario) {
  std::string text;
  for (const Body& body : scenario.bodies) {
    text += "imp " + scenario.names[body.imp] + " {";
    for (const Step& step : body.steps) {
      text += &step == body.steps.data() ? " " : "; ";
      append(text, scenario.names, step);
    }
    text += " }\n";
  }
  for (const Step& step : scenario.steps) {
    append(text, scenario.names, step);
    text += '\n';
  }
  return text;
}

std::string print(const Names& names, const Step& step) {
  std::string text;
  append(text, names, step);
  return text;
}

std::string print(const Names& names, const Action& action) {
  std::string text;
  append(text, names, action);
  return text;
}

std::string print(const Names& names, const Outcome& outcome) {
  std::string text;
  for (const OutcomeItem& item : outcome) {
    text += (text.empty() ? "" : " ") + print(names, item);
  }
  return text;
}

std::string print(const Names& names, Method method) {
  return (method.side == Side::meta ? '+' : '-') + names[method.selector];
}

std::string describe(const Names& names, const Event& event) {
  switch (event.kind) {
  case Event::Kind::entered:
    return describe_message(names, event) + " runs " + names[event.imp];
  case Event::Kind::forwarded:
    return describe_message(names, event) + " is forwarded";
  case Event::Kind::nil:
    return "the send to nil gives zero";
  case Event::Kind::yes:
    return "the answer is yes";
  case Event::Kind::no:
    return "the answer is no";
  case Event::Kind::old_imp:
    return "the old IMP is given as " + names[event.imp];
  case Event::Kind::old_superclass:
    return "the old superclass is given as " + names[event.self.of];
  case Event::Kind::wrong_result:
    return "the send gives a value that no IMP returned";
  case Event::Kind::refused:
    return "class " + names[event.self.of] + " is not available";
  case Event::Kind::began:
    return "a step begins";
  case Event::Kind::returned:
    return "the IMP returns";
  case Event::Kind::stopped:
    return "the thread is stopped";
  case Event::Kind::stuck:
    return "the thread waits for ever";
  case Event::Kind::ended:
  case Event::Kind::end_of_step:
    break;
  }
  return "the step ends";
}

} // namespace sendcheck::scenario
