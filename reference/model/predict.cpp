#include "reference/model/predict.h"

#include "reference/model/model.h"
#include "scenario/canonical.h"
#include "scenario/parts.h"

#include <algorithm>
#include <unordered_set>

namespace sendcheck::reference {

using namespace scenario;

namespace {

// A body that never runs can name a class that nothing defines, which the parser would refuse.
std::unordered_set<const Step*> steps_naming_unknown_classes(const Scenario& scenario) {
  std::vector<bool> defined(scenario.names.classes.size());
  for_each_step(scenario, [&](const Step& step) {
    if (const ClassId name = introduced_by(step.action); is_named(name)) {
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

// Losing one entry is better than losing the class, and with it every step that names the class.
void drop_lacking_entries(Scenario& scenario, const Profile& profile) {
  const bool no_load = profile.has("no-load") != nullptr;
  const bool no_duplicates = profile.has("no-duplicate-methods") != nullptr;
  for_each_step(scenario, [&](Step& step) {
    std::vector<Entry>* list = no_load || no_duplicates ? list_of(step.action) : nullptr;
    if (list == nullptr) {
      return;
    }
    std::vector<Entry> kept;
    for (const Entry& entry : *list) {
      if (!(no_load && entry.method.selector == load_selector) &&
          !(no_duplicates && imp_for(kept, entry.method) != no_imp)) {
        kept.push_back(entry);
      }
    }
    *list = std::move(kept);
  });
}

// Returns whether there were any. Dropping them may leave others undefined.
bool drop_some_undefined_steps(Scenario& scenario, const Profile& profile) {
  std::unordered_set<const Step*> doomed = steps_naming_unknown_classes(scenario);
  if (doomed.empty()) {
    for (const Undefined& undefined : predict(scenario, profile).undefined) {
      doomed.insert(undefined.step);
    }
  }
  for_each_block(scenario, [&](std::vector<Step>& steps) {
    std::erase_if(steps, [&](const Step& step) { return doomed.contains(&step); });
  });
  return !doomed.empty();
}

} // namespace

Prediction predict(const Scenario& scenario, const Profile& profile, Observer* observer,
                   Events observed) {
  Observer nobody;
  return Model(scenario, profile, observer != nullptr ? *observer : nobody, observed).run();
}

void drop_undefined_steps(Scenario& scenario, const Profile& profile) {
  while (drop_some_undefined_steps(scenario, profile)) {
  }
}

void make_defined(Scenario& scenario, const Profile& profile) {
  drop_lacking_entries(scenario, profile);
  do {
    rename_canonically(scenario);
  } while (drop_some_undefined_steps(scenario, profile));
}

} // namespace sendcheck::reference
