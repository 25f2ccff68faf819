// What is plain fact about a kind of step. steps.h states it for each kind, beside its struct.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sendcheck::scenario {

/// What a name stands for in a step. Those from `class_of_object` on are written after a colon.
enum class Role : std::uint8_t {
  subject,
  subject_or_nil,
  fresh, ///< The step defines it.
  fresh_object,
  other,
  object, ///< One that `object` or `tagged` has made.
  object_or_nil,
  holder,    ///< Such an object, or a class as an object.
  mere_name, ///< The class need not exist.
  class_of_object,
  new_superclass,
  superclass_or_none,
  fallback_or_none,
};

constexpr bool follows_colon(Role role) {
  return role >= Role::class_of_object;
}

constexpr bool may_be_left_out(Role role) {
  return role > Role::new_superclass;
}

/// What a step reads and changes.
enum Effect : std::uint16_t {
  looks_up = 1U << 0, ///< It may send, or wait for, +initialize or a resolver.
  answers = 1U << 1,  ///< With yes or no.
  attaches = 1U << 2, ///< It may give a class a method,
  swizzles = 1U << 3, ///< or a method another IMP,
  relinks = 1U << 4,  ///< or a class another superclass.
  flushes = 1U << 5,
  lays_out = 1U << 6, ///< It only decides the addresses of selectors.
  lingers = 1U << 7,  ///< Any later step may go wrong because of it, whatever that looks up.
  observes = 1U << 8, ///< It only reports what the runtime holds.
  counts = 1U << 9,   ///< It may retain or release an object, and so cannot be left by a throw.
  alone = 1U << 10,   ///< A scenario that has it has no threads.
};

/// How far a step has a meaning once threads have started. Each allows what the one before does.
enum class WithThreads : std::uint8_t { never, at_top_level, in_bodies, on_self, on_sel };

struct Facts {
  std::string_view keyword;
  std::array<Role, 2> classes = {Role::subject, Role::other}; ///< In written order.
  unsigned effects = 0;
  std::string_view gives = {}; ///< What the class that it gives back was to its subject.
  unsigned rule = 1;           ///< The one of docs/dispatch-rules.md that says what it does.
  WithThreads threads = WithThreads::never;
  bool needs_body = false;
  std::string_view lack = {};  ///< The quirk of a runtime that cannot do it.
  std::string_view trait = {}; ///< In the name and the record of a finding that needs it.
  unsigned weight = 1;         ///< How often it is generated,
  unsigned race_weight = 0;    ///< and how often as the change that a thread makes.
  unsigned rank = 0;           ///< The minimizer prefers lower ones,
  std::array<std::string_view, 4> plainer = {}; ///< and tries these steps in its place.

  [[nodiscard]] constexpr bool has(unsigned any) const { return (effects & any) != 0; }
  /// It alters what a lookup in an existing class does.
  [[nodiscard]] constexpr bool is_change() const {
    return has(attaches | swizzles | relinks | flushes);
  }
  [[nodiscard]] constexpr bool is_message() const {
    return (effects | answers) == (looks_up | answers);
  }
};

} // namespace sendcheck::scenario
