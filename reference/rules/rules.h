// The dispatch rules that a scenario can exercise, a line each. docs/dispatch-rules.md has them in
// full, under the same numbers. These say what the model requires, so they have none of the
// conditions that only objc4's defects put on a rule.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sendcheck::fuzz::evidence {

enum class Rule : std::uint8_t {
  lookup = 1,
  metaclass_chain = 2,
  list_order = 3,
  category_wins = 4,
  first_duplicate = 5,
  nil_receiver = 6,
  super_send = 7,
  realization = 10,
  load = 13,
  initialize_first = 15,
  initialize_is_sent = 16,
  send_in_initialize = 18,
  subclass_in_initialize = 19,
  resolve_once = 22,
  which_resolver = 23,
  metaclass_resolver = 24,
  forwarding = 27,
  queries = 29,
  add = 31,
  category_flushes = 32,
  replace = 33,
  change_is_seen = 34,
  reparent = 36,
  flush = 37,
  class_pair = 38,
  dispose = 39,
  miss_is_stored = 40,
};

struct RuleText {
  Rule rule;
  std::string_view wording;
};

inline constexpr auto rules = std::to_array<RuleText>({
    {Rule::lookup, "A send starts at the receiver's class and follows superclass links; the first "
                   "method with the selector wins."},
    {Rule::metaclass_chain, "The root metaclass inherits from the root class, so a class answers "
                            "the root's instance methods."},
    {Rule::list_order, "A class's method lists are searched newest first."},
    {Rule::category_wins, "A category's methods go in front of the class's; the last loaded wins."},
    {Rule::first_duplicate, "In one method list, the earliest duplicate wins."},
    {Rule::nil_receiver, "A send to nil looks nothing up, and gives zero."},
    {Rule::super_send, "A super send looks up, initializes and resolves from the superclass."},
    {Rule::realization, "A compiled class is set up when first needed, which sends nothing."},
    {Rule::load, "+load is called from the class's or category's own list, as it is loaded."},
    {Rule::initialize_first,
     "+initialize is sent before a class's first message: superclasses first, once each."},
    {Rule::initialize_is_sent, "+initialize is an ordinary send: a category overrides it, and an "
                               "inherited one runs again for the subclass."},
    {Rule::send_in_initialize, "The thread that runs +initialize may message the class."},
    {Rule::subclass_in_initialize,
     "A subclass first used inside its superclass's +initialize runs its own at once."},
    {Rule::resolve_once, "A miss runs the resolver once, and then the lookup is repeated."},
    {Rule::which_resolver, "The class where a lookup started gets resolveInstanceMethod:, or for "
                           "a class method resolveClassMethod:."},
    {Rule::metaclass_resolver,
     "If a class method is still missing, the metaclass gets resolveInstanceMethod:."},
    {Rule::forwarding, "A send that finds no method goes to the forward handler."},
    {Rule::queries, "class_getMethodImplementation and class_respondsToSelector find the method "
                    "that a send would, and a miss gives the forwarder or NO."},
    {Rule::add, "class_addMethod adds a method unless the class has its own, and the class and "
                "its subclasses see it at once."},
    {Rule::category_flushes,
     "A category's methods are seen at once by the class and its subclasses."},
    {Rule::replace, "class_replaceMethod sets the class's own winning method and returns its old "
                    "IMP; without one it adds a method and returns nil."},
    {Rule::change_is_seen,
     "A method's new IMP is used at once by every class that finds that method, and by no other."},
    {Rule::reparent, "class_setSuperclass relinks class and metaclass, realized or not, takes "
                     "effect at once, and returns the old superclass."},
    {Rule::flush,
     "_objc_flush_caches empties the caches of a class, realized or not, and its subclasses."},
    {Rule::class_pair, "objc_allocateClassPair makes a class under a free name, and registering "
                       "it makes the name visible. Lookups work before that."},
    {Rule::dispose, "objc_disposeClassPair frees an allocated class, and releases its name. It "
                    "refuses a compiled class, realized or not."},
    {Rule::miss_is_stored,
     "A miss is remembered, and a send that meets it forwards without resolving."},
});

constexpr unsigned number_of(Rule rule) {
  return static_cast<unsigned>(rule);
}

constexpr std::string_view wording_of(Rule rule) {
  for (const RuleText& text : rules) {
    if (text.rule == rule) {
      return text.wording;
    }
  }
  return {};
}

} // namespace sendcheck::fuzz::evidence
