// Each kind of step is a struct with its fields in written order and its facts. Only its meaning is
// written elsewhere: in the model, the thread oracle, the executor and the program printer.
#pragma once

#include "scenario/call_steps.h"
#include "scenario/class_steps.h"
#include "scenario/object_steps.h"
#include "scenario/query_steps.h"

#include <variant>

namespace sendcheck::scenario {

template <class Kind>
  requires requires { Kind::facts; }
bool operator==(const Kind& one, const Kind& other) {
  return Kind::fields(one) == Kind::fields(other);
}

/// The changes come first, so that the fuzzer's counters can be indexed by them.
using Action =
    std::variant<LoadCategory, Add, Replace, Set, Exchange, Reparent, Flush, Send, Responds,
                 SetClass, LoadClass, Allocate, Register, Dispose, PadSelectors, OrderSelectors,
                 Constant, Return, BeginImage, EndImage, SmallLists, Declare, Throw, Catch,
                 MakeBlock, NameForwarder, Redirect, Save, Invoke, NewObject, NewTagged, Destroy,
                 Associate, GetAssociation, Own, Dissociate, Synchronize, AddCounting, Retain,
                 Release, Alloc, GetMethod, ListMethods, FindClass, ListClasses, GetLinks, GetClass,
                 AuditIvars, AuditProtocols, AuditCalls>;

} // namespace sendcheck::scenario
