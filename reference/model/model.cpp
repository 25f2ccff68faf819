// Runs a scenario's steps one after another, and leaves out those that have no meaning.
#include "reference/model/model.h"

#include "reference/model/links.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

Model::Model(const Scenario& scenario, const Profile& profile, Observer& observer, Events observed)
    : scenario_(scenario), profile_(profile), quirks_(profile), observer_(observer),
      observed_(observed), bodies_(bodies_by_imp(scenario)), misses_(profile.miss_memory),
      by_name_(scenario.names.classes.size()),
      selector_count_(scenario.names.selectors.size() - fixed_selector_count),
      has_threads_(is_concurrent(scenario)) {
  prediction_.trace.reserve(4 * scenario.steps.size());
  prediction_.imps.resize(scenario.names.imps.size());
}

Prediction Model::run() && {
  constexpr std::size_t most_concurrent_events = 4 * limits::block_steps;
  const std::size_t first = first_block(scenario_);
  if (first == scenario_.steps.size()) {
    run_top_level(scenario_.steps);
  } else {
    run_to_first_block();
    const std::size_t before = prediction_.trace.size();
    first_choice_ = first_choice_.value_or(before);
    run_top_level(std::span(scenario_.steps).subspan(first));
    if (prediction_.trace.size() - before > most_concurrent_events) {
      prediction_.undefined.push_back(
          {&scenario_.steps.back(), "more than " + std::to_string(most_concurrent_events) +
                                        " events from the first concurrent block on"});
    }
  }
  prediction_.certain = first_choice_.value_or(prediction_.trace.size());
  return std::move(prediction_);
}

std::optional<Outset> Model::run_to_first_block() {
  run_top_level(std::span(scenario_.steps).first(first_block(scenario_)));
  Outset outset = admit_concurrent_steps();
  return prediction_.undefined.empty() ? std::optional(std::move(outset)) : std::nullopt;
}

void Model::run_top_level(std::span<const Step> steps) {
  for (const Step& step : steps) {
    entries_in_step_ = 0;
    if (launch_ && is<LoadClass, LoadCategory>(step.action)) {
      launch_->members.push_back(&step);
    } else if (auto cause = why_misplaced(step)) {
      prediction_.undefined.push_back({&step, std::move(*cause)});
    } else {
      run_catching(step, step.action);
    }
    record({Event::Kind::end_of_step});
    prediction_.defined_steps += prediction_.undefined.empty() ? 1 : 0;
    if (prediction_.trace.size() > limits::events) {
      prediction_.undefined.push_back(
          {&step, "the run has more than " + std::to_string(limits::events) + " events"});
      break;
    }
  }
}

void Model::run_step(const Step& step, const Action& action) {
  if (auto cause = why_undefined(action)) {
    prediction_.undefined.push_back({&step, std::move(*cause)});
    return;
  }
  if (auto lack = why_lacking(step, action)) {
    prediction_.undefined.push_back(std::move(*lack));
    return;
  }
  const Finally restore{[this, step = std::exchange(step_, &step), uses = in_use_.size(),
                         pins = pinned_.size(), may_throw = may_throw_] {
    observer_.step_ended();
    step_ = step;
    in_use_.resize(uses);
    pinned_.resize(pins);
    may_throw_ = may_throw;
  }};
  // 60: a loader holds a lock, and a count would be left half changed.
  may_throw_ = may_throw_ && !facts_of(action).has(counts | relinks) &&
               !is<LoadClass, LoadCategory, EndImage>(action);
  for_each_name(action, [&](ClassId name, Role role) {
    if (must_exist(role)) {
      in_use_.push_back(&named(name));
    }
  });
  for (const Entry& entry : entries_of(action)) {
    note_installed(entry.imp, entry.method.selector);
  }
  observer_.step_started(step, action);
  std::visit([this](const auto& kind) { this->perform(kind); }, action);
}

void Model::run_catching(const Step& step, const Action& action) {
  const bool outer = std::exchange(may_throw_, true);
  try {
    run_step(step, action);
  } catch (const Thrown&) {
    record({Event::Kind::caught});
  }
  may_throw_ = outer;
}

bool Model::run_body(const Body& body, Frame frame) {
  bool result = true;
  bool catches = false;
  for (const Step& step : body.steps) {
    if (const auto* returned = std::get_if<Return>(&step.action)) {
      result = returned->result;
    }
    catches = catches || is<Catch>(step.action);
    if (prediction_.trace.size() <= limits::events) {
      const Action action = bound(step.action, frame.self, frame.selector);
      catches ? run_catching(step, action) : run_step(step, action);
    }
  }
  return result;
}

void Model::refuse(std::string cause) {
  prediction_.undefined.push_back({step_, std::move(cause)});
}

void Model::refuse_for(Quirk quirk) {
  if (const Difference* difference = quirks_.has(quirk)) {
    prediction_.undefined.push_back(lacking(*step_, *difference));
  }
}

} // namespace sendcheck::reference
