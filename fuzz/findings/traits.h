// What a scenario does beyond defining classes and messaging them, in terms that hold for any
// runtime. A minimal scenario has only the traits that its failure needs, so they name the defect.
#pragma once

#include "reference/model/predict.h"

namespace sendcheck::fuzz {

using Traits = __uint128_t;

/// A set bit stands for a complication. The simpler way to do a thing has no bit of its own, so
/// a roundabout trigger of a defect has all the traits of the direct one.
enum Trait : Traits {
  attach = 1U << 0,            ///< A class gains a method after it was defined,
  category = 1U << 1,          ///< from a category,
  replace_inherited = 1U << 2, ///< or by replacing one that it only inherits.
  swizzle = 1U << 3,           ///< A method's IMP changes,
  set = 1U << 4,               ///< by method_setImplementation,
  exchange = 1U << 5,          ///< or by an exchange.
  add_existing = 1U << 6,      ///< An add that must be refused.
  reparent = 1U << 7,
  flush = 1U << 8,
  dispose = 1U << 9,
  allocated = 1U << 10,
  after_use = 1U << 11,   ///< A class changes once it has been messaged.
  subclass = 1U << 12,    ///< A lookup starts below the class that changed or that answers.
  overriding = 1U << 13,  ///< The selector is also defined further up.
  shadowing = 1U << 14,   ///< The class defines the selector in more than one list.
  duplicate = 1U << 15,   ///< One list defines it more than once.
  same_imp = 1U << 16,    ///< Two of those definitions have one IMP.
  class_side = 1U << 17,  ///< A class method is involved.
  root_method = 1U << 18, ///< A class-side lookup ends at the root's instance method.
  super = 1U << 19,
  lookup = 1U << 20,
  call = 1U << 21,
  responds = 1U << 22,
  before_use = 1U << 23, ///< A class is changed or queried before it has been messaged.
  to_nil = 1U << 24,
  initialize = 1U << 25,    ///< The scenario has a +initialize,
  in_initialize = 1U << 26, ///< and does something.
  resolver = 1U << 27,
  load = 1U << 28,
  many_selectors = 1U << 29,
  deep = 1U << 30,         ///< A lookup climbs more than three classes.
  moved_method = 1U << 31, ///< The answer lies in a class that was reparented, or below it.
  constant = 1ULL << 32,
  wide_vector = 1ULL << 33,   ///< A signature has a vector of more than 16 bytes,
  memory_result = 1ULL << 34, ///< or a result that is too large for registers,
  float_result = 1ULL << 35,  ///< or a floating-point result.
  retyped = 1ULL << 36,       ///< A selector gets a signature once it has been used.
  threads = 1ULL << 37,       ///< Only in `all`.
  many_classes = 1ULL << 38,  ///< Only in a form's needs.
};

/// The traits of a class's history come from one serial order, which a race need not follow. So a
/// race has only those of its kinds of step, among them any that only the table of steps names.
constexpr Traits traits_of_a_race = threads | attach | swizzle | reparent | flush | constant |
                                    initialize | resolver | ~(2 * many_classes - 1);

/// The names of the traits, each preceded by '-'.
std::string spell(Traits traits);
std::optional<Traits> trait_named(std::string_view name);

struct ScenarioTraits {
  Traits all = 0;
  /// For each top-level step, its own traits and those of the history of what it looks up.
  std::vector<Traits> by_step;
};

ScenarioTraits traits_of(const scenario::Scenario& scenario, const reference::Profile& profile);

/// The minimizer gives every entry its own IMP, unless the failure needs a shared one.
bool shares_an_imp(const scenario::Scenario& minimal);

} // namespace sendcheck::fuzz
