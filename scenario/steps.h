// Each kind of step is a struct with its fields in written order and its facts. Only its meaning is
// written elsewhere: in the model, the thread oracle, the executor and the program printer.
#pragma once

#include "scenario/call_steps.h"
#include "scenario/class_steps.h"
#include "scenario/object_steps.h"
#include "scenario/query_steps.h"

#include <algorithm>
#include <variant>

namespace sendcheck::scenario {

template <class Kind>
  requires requires { Kind::facts; }
bool operator==(const Kind& one, const Kind& other) {
  return Kind::fields(one) == Kind::fields(other);
}

/// The changes come first, so that the fuzzer's counters can be indexed by them.
using AnyKind =
    std::variant<LoadCategory, Add, Replace, Set, Exchange, Reparent, Flush, Send, Responds,
                 SetClass, LoadClass, Allocate, Register, Dispose, PadSelectors, OrderSelectors,
                 Constant, Return, BeginImage, EndImage, SmallLists, Declare, Throw, Catch,
                 MakeBlock, NameForwarder, Redirect, Save, Invoke, NewObject, NewTagged, Destroy,
                 Associate, GetAssociation, Own, Dissociate, Synchronize, AddCounting, Retain,
                 Release, Alloc, GetMethod, ListMethods, FindClass, ListClasses, GetLinks, GetClass,
                 AuditIvars, AuditProtocols, AuditCalls>;

template <class One, class... All>
consteval std::size_t index_among(const std::variant<All...>* /*variant*/) {
  constexpr std::array matches{std::is_same_v<One, All>...};
  static_assert(std::ranges::count(matches, true) == 1);
  return static_cast<std::size_t>(std::ranges::find(matches, true) - matches.begin());
}

template <class Kind>
constexpr std::size_t index_of_kind = index_among<Kind>(static_cast<AnyKind*>(nullptr));

/// A step of any kind. Its members are compiled once, as each would cost every file half a second.
struct Action : AnyKind {
  Action();
  template <class Kind>
    requires requires { Kind::facts; }
  Action(Kind kind) : Action(index_of_kind<Kind>, &kind) {}
  /// Moves from the struct of that kind. It is blank if there is none.
  Action(std::size_t index, void* kind);
  Action(const Action& other);
  Action(Action&& other) noexcept;
  Action& operator=(const Action& other);
  Action& operator=(Action&& other) noexcept;
  ~Action();

  bool operator==(const Action& other) const;
};

} // namespace sendcheck::scenario
