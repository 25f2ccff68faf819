#pragma once

#include "reference/model/observer.h"
#include "reference/model/profile.h"
#include "scenario/scanner.h"

namespace sendcheck::reference {

/// A step whose behaviour the rules leave undefined at the moment it runs. The model skips it.
struct Undefined {
  const scenario::Step* step;
  std::string cause;
  bool is_lacking = false; ///< The rules define it, but the profile's runtime does not.
};

/// How an IMP is called. In C a function has one signature, and a block is told no selector.
struct ImpUse {
  const scenario::CallShape* shape = nullptr;  ///< Null if it is never entered.
  SelectorId selector = scenario::no_selector; ///< The one that a block or the forwarder serves.
  enum class Nature : std::uint8_t { function, block, forwarder } nature = Nature::function;
  bool is_installed = false;
  bool is_load = false; ///< It has been the +load of a class or category.
};

struct Prediction {
  scenario::Trace trace;
  std::vector<Undefined> undefined;
  /// Leading events that follow from the rules alone. Later ones depend on an open choice.
  std::size_t certain = 0;
  /// Leading top-level steps in which nothing is undefined.
  std::size_t defined_steps = 0;
  std::vector<ImpUse> imps = {}; ///< By name. It points into the scenario.
};

/// Runs the scenario by the rules. Where they leave the resolver step open, the model does as the
/// runtime did in `observed` (rule 46), and without that record takes the step.
Prediction predict(const scenario::Scenario& scenario, const Profile& profile,
                   Observer* observer = nullptr, scenario::Events observed = {});

/// Removes steps until none is undefined.
void drop_undefined_steps(scenario::Scenario& scenario, const Profile& profile);

/// The same, and renames the scenario canonically.
void make_defined(scenario::Scenario& scenario, const Profile& profile);

} // namespace sendcheck::reference
