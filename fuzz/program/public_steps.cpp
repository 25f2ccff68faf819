#include "fuzz/program/public_steps.h"

#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// A list that allows, so that a new kind of step stays out until someone has looked at its calls.
constexpr auto is_public =
    is<Allocate, Register, Dispose, Add, Replace, Set, Exchange, Reparent, SetClass, PadSelectors,
       OrderSelectors, Responds, Send, Declare, Throw, Catch, Return, Save, Invoke, NewObject,
       Destroy, Associate, GetAssociation, Dissociate, Synchronize, GetMethod, ListMethods,
       FindClass, ListClasses, GetLinks, GetClass>;

std::vector<Action> public_form_of(Action action) {
  std::vector<Action> actions;
  if (const auto* added = std::get_if<LoadClass>(&action)) {
    actions.emplace_back(Allocate{added->target, added->superclass});
    for (const Entry& entry : added->entries) {
      actions.emplace_back(Add{added->target, entry});
    }
    actions.emplace_back(Register{added->target});
  } else if (const auto* category = std::get_if<LoadCategory>(&action)) {
    for (const Entry& entry : category->entries) {
      actions.emplace_back(Replace{category->target, entry});
    }
  } else if (is_public(action)) {
    if (auto* send = std::get_if<Send>(&action)) {
      send->route = send->route == Route::lookup ? Route::send : send->route;
    }
    actions.push_back(std::move(action));
  }
  return actions;
}

void rewrite(std::vector<Step>& steps) {
  std::vector<Step> rewritten;
  for (Step& step : steps) {
    for (Action& action : public_form_of(std::move(step.action))) {
      rewritten.push_back({std::move(action)});
    }
  }
  steps = std::move(rewritten);
}

} // namespace

void keep_to_public_calls(Scenario& scenario) {
  rewrite(scenario.steps);
  for (Body& body : scenario.bodies) {
    rewrite(body.steps);
  }
}

} // namespace sendcheck::fuzz
