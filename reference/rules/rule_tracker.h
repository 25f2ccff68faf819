// Follows the model, and names the rule behind each event that it records.
#pragma once

#include "reference/rules/rules.h"
#include "reference/model/observer.h"

namespace sendcheck::fuzz::evidence {

class RuleTracker : public reference::Observer {
public:
  struct Search {
    reference::Node* start;
    scenario::SelectorId selector;
    reference::Found found;
    bool follows_resolver;
  };

  /// The rule that makes the model record `event` now. Call it from recorded().
  [[nodiscard]] Rule rule_behind(const scenario::Event& event) const;
  /// The rule that a runtime breaks if it does `actual` in place of that event.
  [[nodiscard]] Rule rule_broken(const scenario::Event& event, const scenario::Event& actual) const;

  void step_started(const scenario::Step& step, const scenario::Action& action) override;
  void step_ended() override;
  void searched(reference::Node& start, scenario::SelectorId selector, reference::Found found,
                reference::Purpose purpose) override;
  void resolution_started(reference::Node& start, scenario::SelectorId selector,
                          reference::Resolution kind) override;
  void changed(reference::Node& node, scenario::SelectorId selector) override;
  /// An override must end by calling this one.
  void recorded(const scenario::Event& event) override;

protected:
  /// The innermost running step, or else the one that has just ended.
  [[nodiscard]] const scenario::Action& action() const {
    return running_.empty() ? ended_ : running_.back();
  }
  /// The last lookup since that step started, unless an event has followed it.
  [[nodiscard]] const std::optional<Search>& search() const { return search_; }

private:
  struct Change {
    const reference::Node* node;
    scenario::SelectorId selector; ///< `no_selector` if it may affect any.
    Rule rule;
  };

  [[nodiscard]] Rule rule_of_search(const Search& search) const;
  [[nodiscard]] std::optional<Rule> rule_of_last_change(const Search& search) const;

  std::vector<scenario::Action> running_;
  scenario::Action ended_;
  std::optional<Search> search_;
  std::vector<Change>
      changes_; ///< Those that came after a lookup, so that a cache could hide them.
  bool has_searched_ = false;
  bool miss_was_remembered_ = false;
  std::vector<scenario::SelectorId> offered_; ///< To a resolver, in this top-level step.
};

} // namespace sendcheck::fuzz::evidence
