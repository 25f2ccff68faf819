// Which classes and categories can be plain Objective-C that the start-up loader registers.
// Loading them early must not change any event of the run. The program makes the others' records
// itself.
#pragma once

#include "fuzz/program/spelling.h"

#include <span>
#include <unordered_set>

namespace sendcheck::fuzz::program {

class Plan {
public:
  Plan(const scenario::Scenario& scenario, const Spelling& spelling, Language language);

  /// The first steps of the scenario, which have run, +load included, when main begins.
  [[nodiscard]] std::size_t leading_loads() const { return leading_loads_; }
  [[nodiscard]] bool loads_at_start(const scenario::Step& step) const {
    return start_steps_.contains(&step);
  }
  /// The step that defines the class, if the class loads at start-up; else null.
  [[nodiscard]] const scenario::LoadClass* start_class(scenario::ClassId id) const {
    return is_named(id) ? start_classes_[index_of(id)] : nullptr;
  }

private:
  void find_exchanged_selectors(const scenario::Scenario& scenario);
  [[nodiscard]] bool is_plain(const scenario::Action& action) const;
  void load_at_start(const scenario::Step& step);

  const Spelling& spelling_;
  std::vector<bool> lacks_argument_;
  std::vector<std::size_t> definitions_;
  std::vector<const scenario::LoadClass*> start_classes_;
  std::unordered_set<const scenario::Step*> start_steps_;
  std::size_t leading_loads_ = 0;
};

} // namespace sendcheck::fuzz::program
