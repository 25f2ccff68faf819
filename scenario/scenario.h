// The scenario language as data. docs/scenarios.md gives each step's meaning.
#pragma once

#include "scenario/ids.h"

#include <optional>
#include <variant>

namespace sendcheck::scenario {

constexpr unsigned format_version = 1;

enum class Side : std::uint8_t { instance, meta };

struct Method {
  Side side;
  SelectorId selector;
  bool operator==(const Method&) const = default;
};

struct Entry {
  Method method;
  ImpId imp;
  bool operator==(const Entry&) const = default;
};

struct LoadClass {
  ClassId target;
  ClassId superclass = no_class;
  std::vector<Entry> entries = {};
  bool operator==(const LoadClass&) const = default;
};

struct LoadCategory {
  ClassId target;
  std::vector<Entry> entries;
  bool operator==(const LoadCategory&) const = default;
};

struct Allocate {
  ClassId target;
  ClassId superclass = no_class;
  bool operator==(const Allocate&) const = default;
};

struct Register {
  ClassId target;
  bool operator==(const Register&) const = default;
};

struct Dispose {
  ClassId target;
  bool operator==(const Dispose&) const = default;
};

struct Add {
  ClassId target;
  Entry entry;
  bool operator==(const Add&) const = default;
};

struct Replace {
  ClassId target;
  Entry entry;
  bool operator==(const Replace&) const = default;
};

struct Set {
  ClassId target;
  Entry entry;
  bool operator==(const Set&) const = default;
};

struct Exchange {
  ClassId target;
  Method method;
  ClassId other;
  Method other_method;
  bool operator==(const Exchange&) const = default;
};

struct Reparent {
  ClassId target;
  ClassId superclass;
  bool operator==(const Reparent&) const = default;
};

struct Flush {
  ClassId target; ///< `no_class` flushes every class.
  bool operator==(const Flush&) const = default;
};

/// Asks for constant caches, which change no result.
struct Constant {
  ClassId target;
  ClassId fallback = no_class;
  bool operator==(const Constant&) const = default;
};

struct PadSelectors {
  std::uint32_t count;
  bool operator==(const PadSelectors&) const = default;
};

struct OrderSelectors {
  std::vector<SelectorId> selectors;
  bool operator==(const OrderSelectors&) const = default;
};

/// The entry point that a message takes. The first three behave alike, and so do the last two.
enum class Route : std::uint8_t { send, lookup, call, super, raw_super };

struct Send {
  ClassId target; ///< `no_class` is a send to nil.
  Method method;
  Route route = Route::send;
  [[nodiscard]] bool is_super() const { return route >= Route::super; }
  bool operator==(const Send&) const = default;
};

struct Responds {
  ClassId target;
  Method method;
  bool operator==(const Responds&) const = default;
};

struct Return {
  bool result;
  bool operator==(const Return&) const = default;
};

using Action =
    std::variant<LoadClass, LoadCategory, Allocate, Register, Dispose, Add, Replace, Set, Exchange,
                 Reparent, Flush, PadSelectors, OrderSelectors, Send, Responds, Return, Constant>;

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
  /// Where a step was written is no part of its meaning.
  bool operator==(const Step& other) const {
    return action == other.action && expected == other.expected && thread == other.thread &&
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
