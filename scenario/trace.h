// What happened when a scenario ran. The model and the executor each produce a trace, and the
// two must be equal. An outcome is the part of one step's trace that `=>` can express.
#pragma once

#include "scenario/scenario.h"

#include <span>

namespace sendcheck::scenario {

struct Receiver {
  enum class Kind : std::uint8_t { unknown, instance, class_object, metaclass_object, none };
  Kind kind = Kind::unknown;
  ClassId of = no_class;
  bool operator==(const Receiver&) const = default;
};

/// What a step was asked for, in an event of kind `value`.
enum class Relation : std::uint8_t {
  named_class,
  named_metaclass,
  listed_class,
  class_of_object,
  superclass,
  superclass_of_metaclass,
  class_of_metaclass,
  association,
  class_of_new_object,
  class_identity, ///< The class that class_getName and class_isMetaClass describe.
  metaclass_identity,
};

/// Where part of a call is passed. Of several that are damaged, an event names the first.
enum class Area : std::uint8_t {
  integer,
  vector,
  stack,
  x87,
  memory,
  vector_count,
  preserved,
  wide_vector,
};

struct Damage {
  Area area;
  std::uint32_t argument = 0; ///< Counted from 1; zero if it is none.

  /// Never zero.
  [[nodiscard]] std::uint32_t packed() const {
    return (static_cast<std::uint32_t>(area) + 1) << 8 | argument;
  }
  static Damage unpack(std::uint32_t detail) {
    return {static_cast<Area>((detail >> 8) - 1), detail & 0xff};
  }
};

constexpr std::uint32_t unknown_types = 0xffffffff;

/// The kinds of place at which a thread can be preempted.
enum class Meeting : std::uint8_t {
  call = 1,
  entry,
  exit,
  lock,
  unlock,
  signal,
  allocation,
  access
};

struct Event {
  enum class Kind : std::uint8_t {
    entered,        ///< `imp` was entered with `self` and `selector`.
    forwarded,      ///< The forward handler was entered with `self` and `selector`.
    nil,            ///< A send to nil gave zero.
    yes,            ///< A step's answer.
    no,             ///< A step's answer.
    old_imp,        ///< `replace` or `set` gave back `imp`.
    old_class,      ///< `step` gave back `self`.
    wrong_result,   ///< A send gave a value other than the one that was returned to it.
    refused,        ///< A class could not be created, or does not exist.
    wrong_argument, ///< The IMP that was just entered did not get what was sent.
    caught,         ///< An exception ended here.
    value,          ///< A step gave `self`.
    method,         ///< A step gave a method of `self`, with `selector` and `imp`.
    end_of_step,
    // Only in a concurrent block.
    began,    ///< A step began, at the top level or in a body.
    ended,    ///< The innermost step ended.
    returned, ///< The innermost IMP returned.
    stopped,  ///< The thread reached the step's `stop`, or is preempted at the Meeting in `detail`.
    stuck,    ///< The thread waits for ever.
    keeps_lock, ///< A top-level step ends, and its thread still holds a lock.
  };
  Kind kind;
  Receiver self = {};
  SelectorId selector = no_selector;
  SelectorId resolving = no_selector; ///< A resolver's argument.
  ImpId imp = no_imp;
  std::uint32_t time = 0; ///< In a concurrent block, its place among the events of all threads.
  StepKind step = {};
  /// A Damage, a Relation, or a method's types: 0 for the default ones, and N for the Nth distinct
  /// signature that the run has declared.
  std::uint32_t detail = 0;

  [[nodiscard]] bool is_entry() const { return kind == Kind::entered || kind == Kind::forwarded; }
  bool operator==(const Event&) const = default;
};

/// As records spell them.
std::string_view name_of(Relation relation);
std::string_view name_of(Area area);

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
