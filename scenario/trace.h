// What happened when a scenario ran. The model and the executor each produce a trace, and the
// two must be equal. An outcome is the part of one step's trace that `=>` can express.
#pragma once

#include "scenario/scenario.h"

#include <span>

namespace sendcheck::scenario {

struct Receiver {
  enum class Kind : std::uint8_t { unknown, instance, class_object, metaclass_object };
  Kind kind = Kind::unknown;
  ClassId of = no_class;
  bool operator==(const Receiver&) const = default;
};

struct Event {
  enum class Kind : std::uint8_t {
    entered,      ///< `imp` was entered with `self` and `selector`.
    forwarded,    ///< The forward handler was entered with `self` and `selector`.
    nil,          ///< A send to nil gave zero.
    yes,          ///< A step's answer.
    no,           ///< A step's answer.
    old_imp,      ///< `replace` or `set` gave back `imp`.
    old_class,    ///< `step` gave back `self`.
    wrong_result, ///< A send gave a value other than the one that was returned to it.
    refused,      ///< A class could not be created, or does not exist.
    end_of_step,
    // Only in a concurrent block.
    began,    ///< A step began, at the top level or in a body.
    ended,    ///< The innermost step ended.
    returned, ///< The innermost IMP returned.
    stopped,  ///< The thread reached the step's `stop`.
    stuck,    ///< The thread waits for ever.
  };
  Kind kind;
  Receiver self = {};
  SelectorId selector = no_selector;
  SelectorId resolving = no_selector; ///< A resolver's argument.
  ImpId imp = no_imp;
  std::uint32_t time = 0; ///< In a concurrent block, its place among the events of all threads.
  StepKind step = {};

  [[nodiscard]] bool is_entry() const { return kind == Kind::entered || kind == Kind::forwarded; }
  bool operator==(const Event&) const = default;
};

/// The events of each top-level step, each followed by `end_of_step`.
using Trace = std::vector<Event>;
using Events = std::span<const Event>;

/// Removes the first step's events from `trace` and returns them, without the end marker.
Events take_step(Events& trace);

/// How many events the first `steps` steps have, with their end markers.
std::size_t events_in_steps(Events trace, std::size_t steps);

/// The event at `index` of one step, or else its end marker.
Event event_at(Events step, std::size_t index);

/// Every IMP entered, then the answer if `action` has one.
Outcome outcome_of(const Action& action, Events step);

bool satisfies(const Outcome& actual, const Outcome& expected);

} // namespace sendcheck::scenario
