// The scenario language as data. docs/scenarios.md gives each step's meaning.
#pragma once

#include "scenario/limits.h"
#include "scenario/step_table.h"

namespace sendcheck::scenario {

constexpr unsigned format_version = 1;

/// One word after `=>`.
struct OutcomeItem {
  enum class Kind : std::uint8_t { imp, forward, nil, yes, no };
  Kind kind;
  ImpId imp = no_imp;
  ClassId self = no_class; ///< `no_class` leaves the receiver unchecked.
  bool operator==(const OutcomeItem&) const = default;
};
using Outcome = std::vector<OutcomeItem>;

struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

constexpr std::uint32_t no_stop = 0;
constexpr std::uint32_t any_stop = 0xffffffff; ///< `stop any`: one run for each instruction.

struct Step {
  Action action;
  std::optional<Outcome> expected = {};
  Position position = {};
  /// Neighbouring top-level steps with a thread, counted from 1, form a concurrent block.
  std::uint32_t thread = 0;
  /// The thread stops before this instruction of the runtime's, counted from 1.
  std::uint32_t stop = no_stop;
  /// With `any_stop`, the stop to try first: the K of `stop near K`.
  std::uint32_t likely_stop = no_stop;
  /// The thread is preempted at these meeting places, counted from 1. Unused ones are `no_stop`.
  std::array<std::uint32_t, limits::preemptions> preemptions = {};
  /// After those that are written, the scenario's other schedules are tried too.
  bool explores_preemptions = false;

  [[nodiscard]] bool is_preempted() const {
    return explores_preemptions || preemptions[0] != no_stop;
  }
  /// Where a step was written is no part of its meaning, and neither is the order of its stops.
  bool operator==(const Step& other) const {
    return action == other.action && expected == other.expected && thread == other.thread &&
           preemptions == other.preemptions && explores_preemptions == other.explores_preemptions &&
           stop == other.stop;
  }
};

struct Body {
  ImpId imp;
  std::vector<Step> steps;
  bool operator==(const Body&) const = default;
};

struct Scenario {
  Names names;
  std::vector<Body> bodies;
  std::vector<Step> steps;
  bool operator==(const Scenario&) const = default;
};

} // namespace sendcheck::scenario
