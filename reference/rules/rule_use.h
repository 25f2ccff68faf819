// Which dispatch rules a scenario puts to the test. A rule counts when it decides something that
// the model does, and not when a scenario merely could have met it.
#pragma once

#include "reference/model/observer.h"

#include <array>
#include <span>
#include <string_view>

namespace sendcheck::fuzz {

/// The later rules of docs/dispatch-rules.md say how to judge a runtime, not what it must do.
constexpr std::size_t rule_count = 45;

struct RuleSummary {
  unsigned number;
  std::string_view title;
  std::string_view out_of_reach = {}; ///< Why no scenario can exercise it; empty if one can.
};

std::span<const RuleSummary, rule_count> rule_summaries();

/// How many scenarios exercised each rule. Plain numbers, so it can be shared memory.
struct RuleCounts {
  std::array<std::uint64_t, rule_count> scenarios = {};

  [[nodiscard]] std::uint64_t of(unsigned rule) const { return scenarios[rule - 1]; }
};

/// Follows one prediction, and sets the count of each rule that it exercises to 1.
class RuleUse final : public reference::Observer {
public:
  explicit RuleUse(RuleCounts& counts) : counts_(counts) {}

  void step_started(const scenario::Step& step, const scenario::Action& action) override;
  void step_ended() override { steps_.pop_back(); }
  void searched(reference::Node& start, scenario::SelectorId selector, reference::Found found,
                reference::Purpose purpose) override;
  void initialization_started(const reference::Class& initialized) override;
  void resolution_started(reference::Node& start, scenario::SelectorId selector,
                          reference::Resolution kind) override;
  void resolution_ended() override { resolving_.pop_back(); }
  void changed(reference::Node& node, scenario::SelectorId selector) override;
  void recorded(const scenario::Event& event) override;

private:
  struct Miss {
    const reference::Node* start;
    scenario::SelectorId selector;
    bool operator==(const Miss&) const = default;
  };

  void note(unsigned rule, bool applies = true) {
    counts_.scenarios[rule - 1] |= applies ? 1U : 0U;
  }
  void note_load(const scenario::Action& action);
  void note_winner(reference::Found found, scenario::SelectorId selector);

  RuleCounts& counts_;
  std::vector<const scenario::Action*> steps_; ///< Running, outermost first.
  std::vector<Miss> resolving_;                ///< Likewise.
  std::vector<Miss> older_than_resolver_;
  std::size_t waiting_loads_ = 0;
  bool has_searched_ = false;
};

} // namespace sendcheck::fuzz
