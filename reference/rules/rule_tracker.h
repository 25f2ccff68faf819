// Follows the model, and says which rule decided what. A rule counts when it decides something that
// the model does, and not when a scenario merely could have met it.
#pragma once

#include "reference/model/observer.h"
#include "reference/rules/rules.h"

#include <bitset>
#include <set>

namespace sendcheck::reference {

using RuleSet = std::bitset<last_rule + 1>; ///< By number.

/// The rule that makes later lookups see what Observer::changed() has reported of this step.
unsigned rule_of_change(const scenario::Action& action, SelectorId selector);

/// An override calls the function that it overrides: first, but in recorded() last.
class RuleTracker : public Observer {
public:
  struct Search {
    Node* start;
    SelectorId selector;
    Found found;
    RuleSet rules = {}; ///< Those that decided it.
  };

  [[nodiscard]] const RuleSet& exercised() const { return exercised_; }
  /// The rule that a runtime breaks if it does `actual` in place of the event being recorded.
  [[nodiscard]] unsigned rule_broken(const scenario::Event& event,
                                     const scenario::Event& actual) const;

  void step_started(const scenario::Step& step, const scenario::Action& action) override;
  void step_ended() override { running_.pop_back(); }
  void searched(Node& start, SelectorId selector, Found found, Purpose purpose) override;
  void initialization_started(const Class& initialized) override;
  void initialization_ended(const Class& /*initialized*/) override { --initializing_; }
  void resolution_started(Node& start, SelectorId selector, Resolution kind) override;
  void resolution_ended() override { resolving_.pop_back(); }
  void changed(Node& node, SelectorId selector) override;
  void recorded(const scenario::Event& event) override;

protected:
  /// The innermost running step, or else the one that has just ended.
  [[nodiscard]] const scenario::Action& action() const {
    return running_.empty() ? *top_level_ : *running_.back();
  }
  /// The last lookup since that step started, unless an event has followed it.
  [[nodiscard]] const std::optional<Search>& search() const { return search_; }

private:
  using Lookup = std::pair<const Node*, SelectorId>;

  void note(unsigned rule, bool decides = true);
  void note_winner(Found found, SelectorId selector);
  [[nodiscard]] unsigned rule_behind(const scenario::Event& event) const;
  [[nodiscard]] unsigned rule_of_search() const;

  RuleSet exercised_;
  const scenario::Action* top_level_ = nullptr;
  std::vector<const scenario::Action*> running_;
  std::optional<Search> search_;
  /// Those that came after a lookup, so that a cache could hide them, each with its rule.
  std::vector<std::pair<Lookup, unsigned>> changes_;
  std::vector<Lookup> resolving_;
  std::set<Lookup> older_than_resolver_;
  std::size_t waiting_loads_ = 0, initializing_ = 0;
  bool has_searched_ = false;
};

} // namespace sendcheck::reference
