// The one table of dispatch rules. docs/dispatch-rules.md has them in full, under the same numbers.
// Its later rules say how to judge a runtime, not what it must do.
#pragma once

#include <array>
#include <string_view>

namespace sendcheck::reference {

struct Rule {
  unsigned number;
  std::string_view title;
  /// What the model requires, if a finding can be said to break the rule. It has none of the
  /// conditions that only objc4's defects put on a rule.
  std::string_view wording = {};
  std::string_view out_of_reach = {}; ///< Why no scenario can exercise it; empty if one can.
};

inline constexpr auto rules = std::to_array<Rule>({
    {1, "Lookup through superclasses",
     "A send starts at the receiver's class and follows superclass links; the first method with "
     "the selector wins."},
    {2, "The metaclass chain",
     "The root metaclass inherits from the root class, so a class answers the root's instance "
     "methods."},
    {3, "The newest list wins", "A class's method lists are searched newest first."},
    {4, "Category order", "A category's methods go in front of the class's; the last loaded wins."},
    {5, "The earliest duplicate wins", "In one method list, the earliest duplicate wins."},
    {6, "Sends to nil", "A send to nil looks nothing up, and gives zero."},
    {7, "Super sends", "A super send looks up, initializes and resolves from the superclass."},
    {8, "An unknown class aborts", {}, "a scenario names only live classes"},
    {9, "A superclass cycle aborts", {}, "a scenario has no cycles"},
    {10, "Realization", "A compiled class is set up when first needed, which sends nothing."},
    {11, "Realization for +load"},
    {12, "The order of +load"},
    {13, "+load is called directly",
     "+load is called from the class's or category's own list, as it is loaded."},
    {14, "A nested +load waits"},
    {15, "+initialize comes first",
     "+initialize is sent before a class's first message: superclasses first, once each."},
    {16, "+initialize is an ordinary send",
     "+initialize is an ordinary send: a category overrides it, and an inherited one runs again "
     "for the subclass."},
    {17, "A root without +initialize"},
    {18, "Messages during +initialize", "The thread that runs +initialize may message the class."},
    {19, "A subclass inside +initialize",
     "A subclass first used inside its superclass's +initialize runs its own at once."},
    {20, "+initialize throws", {}, "a scenario has no exceptions"},
    {21, "No caching before +initialize ends"},
    {22, "Resolve, then look again",
     "A miss runs the resolver once, and then the lookup is repeated."},
    {23, "Which resolver is sent",
     "The class where a lookup started gets resolveInstanceMethod:, or for a class method "
     "resolveClassMethod:."},
    {24, "The metaclass's resolver",
     "If a class method is still missing, the metaclass gets resolveInstanceMethod:."},
    {25, "An absent resolver"},
    {26, "Resolver re-entry"},
    {27, "Forwarding", "A send that finds no method goes to the forward handler."},
    {28, "The forwarder as an IMP", {}, "a scenario's IMPs are its own"},
    {29, "Queries",
     "class_getMethodImplementation and class_respondsToSelector find the method that a send "
     "would, and a miss gives the forwarder or NO."},
    {30, "A resolver initializes"},
    {31, "class_addMethod",
     "class_addMethod adds a method unless the class has its own, and the class and its subclasses "
     "see it at once."},
    {32, "A late category",
     "A category's methods are seen at once by the class and its subclasses."},
    {33, "class_replaceMethod",
     "class_replaceMethod sets the class's own winning method and returns its old IMP; without one "
     "it adds a method and returns nil."},
    {34, "A changed IMP",
     "A method's new IMP is used at once by every class that finds that method, and by no other."},
    {35, "A nil IMP", {}, "a scenario's IMPs are its own"},
    {36, "class_setSuperclass",
     "class_setSuperclass relinks class and metaclass, realized or not, takes effect at once, and "
     "returns the old superclass."},
    {37, "_objc_flush_caches",
     "_objc_flush_caches empties the caches of a class, realized or not, and its subclasses."},
    {38, "Class pairs",
     "objc_allocateClassPair makes a class under a free name, and registering it makes the name "
     "visible. Lookups work before that."},
    {39, "Disposal",
     "objc_disposeClassPair frees an allocated class, and releases its name. It refuses a compiled "
     "class, realized or not."},
    {40, "A miss is remembered",
     "A miss is remembered, and a send that meets it forwards without resolving."},
    {41, "A superclass's remembered miss"},
    {42, "objc4's cache growth", {}, "a trace does not show a cache's size"},
    {43, "objc4's cache capacity", {}, "a trace does not show a cache's size"},
    {44, "A remembered miss hides a resolver"},
    {45, "A new resolver and old misses"},
});

constexpr const Rule& rule_numbered(unsigned number) {
  return rules.at(number - 1);
}

} // namespace sendcheck::reference
