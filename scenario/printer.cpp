#include "scenario/printer.h"

#include "scenario/parts.h"

namespace sendcheck::scenario {
namespace {

void append(std::string& text, const Names& names, const Action& action) {
  text += keyword(action);
  const auto method = [&](Method field) { text += ' ' + print(names, field); };
  const auto entry = [&](const Entry& field) {
    method(field.method);
    (text += '=') += names[field.imp];
  };
  for_each_field(
      action,
      Overloaded{[&](ClassId id, Role role) {
                   if (role < Role::new_superclass || id != no_class) {
                     (text += role < Role::new_superclass ? " " : " : ") += names[id];
                   }
                 },
                 method, entry,
                 [&](const std::vector<Entry>& list) { std::ranges::for_each(list, entry); },
                 [&](const std::vector<SelectorId>& list) {
                   for (const SelectorId id : list) {
                     method({Side::instance, id});
                   }
                 },
                 [&](std::uint32_t count) { text += ' ' + std::to_string(count); },
                 [&](bool result) { text += result ? " yes" : " no"; }});
}

void append(std::string& text, const Names& names, const Step& step) {
  if (step.thread != 0) {
    text += "thread " + std::to_string(step.thread);
    if (step.stop == any_stop && step.likely_stop != no_stop) {
      text += " stop near " + std::to_string(step.likely_stop);
    } else if (step.stop != no_stop) {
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
  static constexpr std::array words{"", "forward", "nil", "yes", "no"};
  static_assert(words.size() == index_of(OutcomeItem::Kind::no) + 1);
  return (item.kind == OutcomeItem::Kind::imp ? names[item.imp] : words.at(index_of(item.kind))) +
         (item.self == no_class ? "" : '(' + names[item.self] + ')');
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
  case Event::Kind::old_class:
    return "the old " + std::string(facts_of(event.step).gives) + " is given as " +
           names[event.self.of];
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
