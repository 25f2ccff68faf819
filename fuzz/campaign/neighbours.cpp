#include "fuzz/campaign/neighbours.h"

#include "fuzz/findings/probes.h"
#include "fuzz/generate/mutator.h"
#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// The failing message by each route, and about a hook in place of its own selector.
std::vector<Scenario> rewordings(const Scenario& scenario, std::size_t failing) {
  std::optional<Method> method;
  for_each_part(scenario.steps[failing].action, [&](const Method& part) { method = part; });
  const ClassId target = target_of(scenario.steps[failing].action);
  if (!method || !entries_of(scenario.steps[failing].action).empty()) {
    return {};
  }
  std::vector<Scenario> variants;
  for (const Facts& facts : step_table.rows) {
    if (facts.is_message() && (target != no_class || facts.classes[0] == Role::subject_or_nil)) {
      Step& step =
          variants.emplace_back(scenario).steps[failing] = {blank(*kind_named(facts.keyword))};
      for_each_part(step.action, Overloaded{[&](ClassId& id) { id = target; },
                                            [&](Method& own) { own = *method; }});
    }
  }
  for (const SelectorId hook : {initialize_selector, resolve_instance_selector}) {
    for_each_step(variants.emplace_back(scenario), [&](Step& step) {
      for_each_part(step.action, [&](SelectorId& id) { id = id == method->selector ? hook : id; });
    });
    variants.push_back(variants.back());
    variants.back().steps[failing] = scenario.steps[failing];
  }
  return variants;
}

// The same change by each other call, and the same class by the other way to make one.
std::vector<std::vector<Action>> equivalents_of(const Action& action) {
  const ClassId target = target_of(action);
  if (const auto* loaded = std::get_if<LoadClass>(&action)) {
    std::vector<Action> made = {Allocate{target, loaded->superclass}};
    for (const Entry& entry : loaded->entries) {
      made.emplace_back(Add{target, entry});
    }
    made.emplace_back(Register{target});
    return {made};
  }
  if (entries_of(action).size() != 1) {
    return {};
  }
  const Entry entry = entries_of(action).front();
  return {{Add{target, entry}}, {Replace{target, entry}}, {LoadCategory{target, {entry}}}};
}

// A root's instance methods also answer for its class side, hooks included.
Scenario with_instance_entries(Scenario scenario) {
  for_each_step(scenario, [](Step& step) {
    if (!entries_of(step.action).empty()) {
      for_each_part(step.action, [](Method& method) { method.side = Side::instance; });
    }
  });
  return scenario;
}

// Without its method, the failing message may go wrong unseen. What that leaves behind shows once
// the method is added and its class is messaged.
std::vector<Scenario> with_late_methods(const Scenario& scenario, std::size_t failing) {
  std::vector<Scenario> variants;
  const auto* message = std::get_if<Send>(&scenario.steps[failing].action);
  for (std::size_t index = 0; message != nullptr && index < failing; ++index) {
    const auto* loaded = std::get_if<LoadClass>(&scenario.steps[index].action);
    if (loaded == nullptr || loaded->entries.size() != 1) {
      continue;
    }
    Scenario& late = variants.emplace_back(first_steps(scenario, failing + 1));
    late.steps[index] = {LoadClass{loaded->target, loaded->superclass}};
    late.steps.push_back({Add{loaded->target, loaded->entries.front()}});
    late.steps.push_back({Send{loaded->target, message->method}});
  }
  return variants;
}

/// The likeliest to show another form come first.
std::vector<Scenario> neighbours_of(const Scenario& scenario, std::size_t failing) {
  std::vector<Scenario> variants = rewordings(scenario, failing);
  variants.push_back(with_root_unfolded(scenario));
  variants.push_back(with_questions_before(scenario, failing));
  variants.push_back(with_instance_entries(scenario));
  std::ranges::move(with_late_methods(scenario, failing), std::back_inserter(variants));
  for (std::size_t index = scenario.steps.size(); index-- > 0;) {
    for (const std::vector<Action>& actions : equivalents_of(scenario.steps[index].action)) {
      std::vector<Step>& steps = variants.emplace_back(scenario).steps;
      auto place = steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
      for (const Action& action : actions) {
        place = steps.insert(place, {action}) + 1;
      }
    }
  }
  return variants;
}

} // namespace

void add_neighbouring_forms(Bench& bench, Recognizer& recognizer, Finding& finding) {
  constexpr std::uint64_t most_effort = 800;
  constexpr std::size_t most_tries = 300, most_steps = 16;
  // Shrinking even one neighbour of a large scenario takes as long as the finding itself did.
  if (count_steps(finding.minimal) > most_steps) {
    return;
  }
  const Form first = finding.form();
  const Traits core = first.needs & ~Traits{before_use | class_side | lookup | call | responds};
  const auto is_related = [&](const Departure& other) {
    return core != 0 ? other.is_fatal() == first.departure.is_fatal()
                     : other.how == first.departure.how && other.signal == first.departure.signal &&
                           is_shared_place(other.place, first.departure.place);
  };
  const Wanted is_unlisted = [&](const Departure& other) {
    // A root's method can stand in for a superclass's, and then outlasts the shrinking.
    const bool may_need_more = (other.history & ~first.departure.history & root_method) != 0;
    return is_related(other) && (core & first.departure.history & ~other.history) == 0 &&
           (may_need_more || !recognizer.is_resembled(other));
  };
  for (const Form& form : finding.record.forms) {
    recognizer.add(form, found_now);
  }
  std::vector<Scenario> waiting = neighbours_of(finding.minimal, finding.verdict.step);
  Random random(1);
  const std::uint64_t start = bench.effort();
  for (std::size_t tries = 0; tries < most_tries && bench.effort() - start < most_effort; ++tries) {
    Scenario neighbour = tries < waiting.size() ? waiting[tries] : finding.minimal;
    if (tries >= waiting.size()) {
      mutate(neighbour, random, bench.profile());
    }
    reference::make_defined(neighbour, bench.profile());
    const auto failure = bench.try_once(
        neighbour, {.wanted = is_unlisted, .is_excused = any_departure, .avoids_old = true},
        bench.quick());
    const auto recognized = failure ? recognizer.recognize(*failure) : found_now;
    const auto* novel = std::get_if<Failure>(&recognized);
    if (novel == nullptr) {
      continue;
    }
    if (const Form form = form_of(bench, *novel);
        is_related(form.departure) && (core & ~form.needs) == 0 && finding.record.add(form)) {
      finding.variants.push_back(novel->scenario);
      recognizer.add(form, found_now);
      if (count_steps(novel->scenario) <= most_steps &&
          novel->verdict.step < novel->scenario.steps.size()) {
        waiting.resize(std::max(waiting.size(), tries + 1));
        std::ranges::move(neighbours_of(novel->scenario, novel->verdict.step),
                          std::back_inserter(waiting));
      }
    }
  }
}

} // namespace sendcheck::fuzz
