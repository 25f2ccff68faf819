#include "scenario/printer.h"

#include "scenario/parts.h"
#include "scenario/shape_text.h"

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
                   if (!may_be_left_out(role) || id != no_class) {
                     (text += follows_colon(role) ? " : " : " ") += names[id];
                   }
                 },
                 method, entry, [&](ImpId id) { (text += ' ') += names[id]; },
                 [&](const CallShape& shape) { (text += ' ') += print(shape); },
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
    text += !step.is_preempted()             ? ""
            : !step.explores_preemptions     ? " preempt"
            : step.preemptions[0] == no_stop ? " preempt any"
                                             : " preempt near";
    for (std::size_t index = 0;
         index < step.preemptions.size() && step.preemptions[index] != no_stop; ++index) {
      text += ' ' + std::to_string(step.preemptions[index]);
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
  case Receiver::Kind::none:
    break;
  }
  return "[<unknown receiver> " + selector + ']';
}

std::string describe_object(const Names& names, Receiver object) {
  return object.kind == Receiver::Kind::unknown            ? "an unknown pointer"
         : object.kind == Receiver::Kind::metaclass_object ? names[object.of] + "'s metaclass"
                                                           : names[object.of];
}

std::string describe_value(const Names& names, const Event& event) {
  static constexpr std::array subjects{"the class of that name is ",
                                       "the metaclass of that name is ",
                                       "the class list has ",
                                       "the object's class is ",
                                       "the superclass is ",
                                       "the metaclass's superclass is ",
                                       "the metaclass's class is ",
                                       "the associated object is ",
                                       "the new object's class is ",
                                       "the name and kind of the class are those of ",
                                       "the name and kind of the metaclass are those of "};
  static_assert(subjects.size() == index_of(Relation::metaclass_identity) + 1);
  return subjects.at(event.detail) + describe_object(names, event.self);
}

std::string describe_method(const Names& names, const Event& event) {
  return "the method is " + describe_message(names, event) +
         (event.imp == no_imp ? "" : " with IMP " + names[event.imp]) +
         (event.detail == 0 ? ""
          : event.detail == unknown_types
              ? ", and has types that it was never given"
              : ", and has the types of signature " + std::to_string(event.detail));
}

std::string describe_damage(const Event& event) {
  static constexpr std::array places{"in an integer register",
                                     "in a vector register",
                                     "on the stack",
                                     "on the x87 stack",
                                     "in memory",
                                     "in the count of vector registers",
                                     "in a callee-saved register",
                                     "in the upper part of a vector register"};
  static_assert(places.size() == index_of(Area::wide_vector) + 1);
  const Damage damage = Damage::unpack(event.detail);
  const std::string what =
      event.kind == Event::Kind::wrong_result ? "the sender gets a wrong value "
      : damage.argument == 0
          ? "the IMP gets a wrong value "
          : "the IMP gets a wrong argument " + std::to_string(damage.argument) + ' ';
  return what + places.at(index_of(damage.area));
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
    return event.detail == 0 ? "the send gives a value that no IMP returned"
                             : describe_damage(event);
  case Event::Kind::wrong_argument:
    return describe_damage(event);
  case Event::Kind::caught:
    return "the exception is caught";
  case Event::Kind::value:
    return describe_value(names, event);
  case Event::Kind::method:
    return describe_method(names, event);
  case Event::Kind::refused:
    return "class " + names[event.self.of] + " is not available";
  case Event::Kind::began:
    return "a step begins";
  case Event::Kind::returned:
    return "the IMP returns";
  case Event::Kind::stopped:
    return std::array{"the thread is stopped",
                      "the thread is preempted before it calls the runtime",
                      "the thread is preempted before it enters an IMP",
                      "the thread is preempted before it returns to the runtime",
                      "the thread is preempted before it takes a lock",
                      "the thread is preempted after it lets go of a lock",
                      "the thread is preempted before it waits or signals",
                      "the thread is preempted before it allocates or frees",
                      "the thread is preempted before it reads or writes"}
        .at(event.detail);
  case Event::Kind::keeps_lock:
    return "the thread still holds a lock";
  case Event::Kind::stuck:
    return "the thread waits for ever";
  case Event::Kind::ended:
  case Event::Kind::end_of_step:
    break;
  }
  return "the step ends";
}

} // namespace sendcheck::scenario
