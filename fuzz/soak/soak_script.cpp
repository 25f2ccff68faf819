#include "fuzz/soak/soak_script.h"

#include "reference/model/predict.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

Method method_at(std::size_t selector) {
  return {Side::instance, id_at<SelectorId>(fixed_selector_count + selector)};
}

} // namespace

SoakScript::SoakScript() {
  write_changes();
  ask_model();
}

void SoakScript::write_changes() {
  Random random(1);
  std::array<std::size_t, class_count> parents{};
  for (std::size_t index = 1; index < class_count; ++index) {
    parents[index] = parent_of(index);
  }
  std::vector<Replace> installed; // One for each method, with its present IMP.
  std::vector<Change> undoing;
  while (changes_.size() < changes_that_last + cycle_length / 2) {
    const bool lasts = changes_.size() < changes_that_last;
    const std::size_t index = random.between(1, class_count - 1);
    const auto target = id_at<ClassId>(index);
    if (lasts && (installed.empty() || random.one_in(3))) {
      const Replace added{id_at<ClassId>(random.below(class_count)),
                          {method_at(random.below(selector_count)), id_at<ImpId>(imp_count_++)}};
      std::erase_if(installed, [&](const Replace& other) {
        return other.target == added.target && other.entry.method == added.entry.method;
      });
      changes_.emplace_back(installed.emplace_back(added));
    } else if (random.one_in(12)) {
      undoing.emplace_back(Reparent{target, id_at<ClassId>(parents[index])});
      parents[index] = random.below(index);
      changes_.emplace_back(Reparent{target, id_at<ClassId>(parents[index])});
    } else if (random.one_in(12)) {
      undoing.push_back(changes_.emplace_back(Flush{target}));
    } else if (Replace& left = random.pick(installed); random.one_in(4)) {
      Replace& right = random.pick(installed);
      std::swap(left.entry.imp, right.entry.imp);
      undoing.push_back(changes_.emplace_back(
          Exchange{left.target, left.entry.method, right.target, right.entry.method}));
    } else {
      undoing.emplace_back(left);
      left.entry.imp = id_at<ImpId>(imp_count_++);
      changes_.emplace_back(left);
    }
    if (lasts) {
      undoing.clear();
    }
  }
  changes_.insert(changes_.end(), undoing.rbegin(), undoing.rend());
}

void SoakScript::ask_model() {
  Scenario scenario;
  scenario.names.classes.resize(class_count);
  scenario.names.selectors.resize(fixed_selector_count + selector_count);
  scenario.names.imps.resize(imp_count_);
  for (std::size_t index = 0; index < class_count; ++index) {
    scenario.steps.push_back({LoadClass{id_at<ClassId>(index),
                                        index == 0 ? no_class : id_at<ClassId>(parent_of(index))}});
  }
  for (const Change& change : changes_) {
    for (std::size_t send = 0; send < class_count * selector_count; ++send) {
      scenario.steps.push_back(
          {Send{id_at<ClassId>(send / selector_count), method_at(send % selector_count)}});
    }
    std::visit([&](const auto& step) { scenario.steps.push_back({step}); }, change);
  }
  for (const Event& event : reference::predict(scenario, {}).trace) {
    if (event.is_entry()) {
      results_.push_back(event.imp);
    }
  }
  if (results_.size() != changes_.size() * class_count * selector_count) {
    throw std::logic_error("the model did not answer each send once");
  }
}

} // namespace sendcheck::fuzz
