// The one table of dispatch rules. docs/dispatch-rules.md has them in full, under the same numbers.
// Its rules 46 to 50 say how to judge a runtime, not what it must do.
#pragma once

#include <algorithm>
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
    {12, "The order of +load",
     "A class's +load runs once, after its superclass's and before its categories'."},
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
    {20, "+initialize throws",
     "A +initialize that throws counts as finished, and is not repeated."},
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
    {28, "The forwarder as an IMP",
     "A method whose IMP is the forwarder is a hit: no resolver runs, and the class responds."},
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
    {35, "A nil IMP", {}, "a scenario has no nil IMP"},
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
    {51, "Arguments", "The IMP gets every bit of every argument that was sent, on every way in."},
    {52, "Results", "The sender gets every bit of the result, and its callee-saved registers."},
    {53, "Types", "A method keeps the types that it was added with, and they decide no lookup."},
    {54, "Images",
     "The classes and categories of one launch load whatever their order, and each +load runs "
     "once."},
    {55, "Objects", "An object has the class that it was last given, until it is disposed of."},
    {56, "Associations",
     "An association holds its value until it is changed or its object goes, and neither it nor a "
     "monitor changes what a message does."},
    {57, "Tagged pointers", "A message to a tagged pointer starts at the class of its tag."},
    {58, "Retain and release",
     "objc_retain and objc_release do what the message would, and the last release sends dealloc."},
    {59, "objc_alloc", "objc_alloc does what the message alloc would."},
    {60, "Exceptions",
     "An exception passes through the runtime to the nearest catch, and leaves the runtime "
     "usable."},
    {61, "Block IMPs", "An IMP made from a block calls it with the receiver and the arguments."},
    {62, "Forwarding targets",
     "A message that would be forwarded goes to the receiver's forwarding target."},
    {63, "A kept IMP or Method",
     "A kept IMP stays what it was, and a kept Method gives the IMP that it has now."},
    {64, "class_getInstanceMethod",
     "class_getInstanceMethod gives the method that a send would find, with its name, types and "
     "IMP."},
    {65, "class_copyMethodList",
     "class_copyMethodList gives each of the class's own methods once, and the winner before those "
     "that it shadows."},
    {66, "Classes by name",
     "A class is found by its name, and is listed, from when it is loaded or registered until it "
     "is disposed of."},
    {67, "Links",
     "A class and its metaclass report their name, their kind, their superclass and their class."},
    {68, "Instance variables",
     "Each instance variable is listed and found by its name, is aligned, and has its own place "
     "inside the instance."},
    {69, "Protocols", "A class conforms to the protocols that it was given, and lists each once."},
    {70, "Calls that agree", "Calls that answer one question about a class give one answer."},
});

constexpr unsigned last_rule = rules.back().number;

constexpr const Rule& rule_numbered(unsigned number) {
  return *std::ranges::lower_bound(rules, number, {}, &Rule::number);
}

} // namespace sendcheck::reference
