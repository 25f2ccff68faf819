#include "reference/predict.h"

#include "reference/model.h"
#include "scenario/canonical.h"
#include "scenario/parts.h"

#include <unordered_set>

namespace sendcheck::reference {

using namespace scenario;

namespace {

// A body that never runs can name a class that nothing defines, which the parser would refuse.
std::unordered_set<const Step*> steps_naming_unknown_classes(const Scenario& scenario) {
  std::vector<bool> defined(scenario.names.classes.size());
  for_each_step(scenario, [&](const Step& step) {
    if (const ClassId name = defined_by(step.action); is_named(name)) {
      defined[index_of(name)] = true;
    }
  });
  std::unordered_set<const Step*> steps;
  for_each_step(scenario, [&](const Step& step) {
    for_each_part(step.action, [&](ClassId name) {
      if (is_named(name) && !defined[index_of(name)]) {
        steps.insert(&step);
      }
    });
  });
  return steps;
}

} // namespace

Prediction predict(const Scenario& scenario, const Profile& profile, Observer* observer,
                   Events observed) {
  Observer nobody;
  return Model(scenario, profile, observer != nullptr ? *observer : nobody, observed).run();
}

void make_defined(Scenario& scenario, const Profile& profile) {
  for (;;) {
    rename_canonically(scenario);
    std::unordered_set<const Step*> doomed = steps_naming_unknown_classes(scenario);
    if (doomed.empty()) {
      for (const Undefined& undefined : predict(scenario, profile).undefined) {
        doomed.insert(undefined.step);
      }
    }
    if (doomed.empty()) {
      return;
    }
    for_each_block(scenario, [&](std::vector<Step>& steps) {
      std::erase_if(steps, [&](const Step& step) { return doomed.contains(&step); });
    });
  }
}

} // namespace sendcheck::reference
