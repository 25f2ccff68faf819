#include "scenario/trace.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::scenario {

std::string_view name_of(Relation relation) {
  static constexpr std::array names{
      "named-class",         "named-metaclass",         "listed-class",       "class-of-object",
      "superclass",          "superclass-of-metaclass", "class-of-metaclass", "association",
      "class-of-new-object", "class-identity",          "metaclass-identity"};
  static_assert(names.size() == index_of(Relation::metaclass_identity) + 1);
  return names.at(index_of(relation));
}

std::string_view name_of(Area area) {
  static constexpr std::array names{
      "integer-register", "vector-register", "stack",        "x87",
      "memory",           "vector-count",    "callee-saved", "wide-vector"};
  static_assert(names.size() == index_of(Area::wide_vector) + 1);
  return names.at(index_of(area));
}

Events take_step(Events& trace) {
  std::size_t length = 0;
  while (length < trace.size() && trace[length].kind != Event::Kind::end_of_step) {
    ++length;
  }
  const Events step = trace.first(length);
  trace = trace.subspan(std::min(length + 1, trace.size()));
  return step;
}

std::size_t events_in_steps(Events trace, std::size_t steps) {
  Events rest = trace;
  for (; steps > 0; --steps) {
    take_step(rest);
  }
  return trace.size() - rest.size();
}

Event event_at(Events step, std::size_t index) {
  return index < step.size() ? step[index] : Event{Event::Kind::end_of_step};
}

Outcome outcome_of(const Action& action, Events step) {
  using Item = OutcomeItem::Kind;
  Outcome outcome;
  for (const Event& event : step) {
    if (event.is_entry()) {
      const Item kind = event.kind == Event::Kind::entered ? Item::imp : Item::forward;
      outcome.push_back({kind, event.imp, event.self.of});
    }
  }
  // Steps inside bodies answer too, but the top-level step's own answer comes last.
  const bool answers =
      facts_of(action).has(Effect::answers) || (is<Send>(action) && target_of(action) == no_class);
  if (!step.empty() && step.back().kind == Event::Kind::ended) {
    step = step.first(step.size() - 1);
  }
  if (answers && !step.empty()) {
    const Event::Kind last = step.back().kind;
    if (last == Event::Kind::yes || last == Event::Kind::no) {
      outcome.push_back({last == Event::Kind::yes ? Item::yes : Item::no});
    } else if (last == Event::Kind::nil) {
      outcome.push_back({Item::nil});
    }
  }
  return outcome;
}

bool satisfies(const Outcome& actual, const Outcome& expected) {
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [](const OutcomeItem& got, const OutcomeItem& wanted) {
                      return got.kind == wanted.kind && got.imp == wanted.imp &&
                             (wanted.self == no_class || got.self == wanted.self);
                    });
}

} // namespace sendcheck::scenario
