// The rule that a departure breaks. The tracker knows the rules of lookup. A minimal scenario holds
// nothing that the defect can spare, so a special receiver, IMP or step is the more particular
// cause.
#pragma once

#include "reference/rules/rule_tracker.h"

#include <map>

namespace sendcheck::fuzz::evidence {

class RuleFinder : public reference::RuleTracker {
public:
  /// If a runtime does `actual` in place of the event that is being recorded.
  [[nodiscard]] unsigned rule_for(const scenario::Event& expected,
                                  const scenario::Event& actual) const;

  void step_started(const scenario::Step& step, const scenario::Action& started) override;
  void step_ended() override;
  void named(reference::Instance& instance) override { instances_[instance.name] = &instance; }
  void searched(reference::Node& start, scenario::SelectorId selector, reference::Found found,
                reference::Purpose purpose) override;
  void recorded(const scenario::Event& event) override;

protected:
  using Instances = std::map<scenario::ClassId, const reference::Instance*>;
  [[nodiscard]] const Instances& instances() const { return instances_; }
  [[nodiscard]] const scenario::Event& last_entry() const { return last_entry_; }
  /// The entry that answered the send which ended last.
  [[nodiscard]] const scenario::Event& last_answered() const { return last_answered_; }

private:
  [[nodiscard]] std::optional<unsigned> rule_of_damage(const scenario::Event& actual) const;
  [[nodiscard]] std::optional<unsigned> rule_of_step(const scenario::Event& expected,
                                                     const scenario::Event& actual) const;
  [[nodiscard]] std::optional<unsigned> rule_of_imp(const scenario::Event& expected,
                                                    const scenario::Event& actual) const;
  [[nodiscard]] std::optional<unsigned> rule_of_receiver(const scenario::Event& expected) const;

  Instances instances_;
  std::set<scenario::ClassId> marked_; ///< By an association or a monitor.
  std::set<scenario::ImpId> blocks_;
  scenario::ImpId forwarder_ = scenario::no_imp;
  /// For each running step, the last IMP that it entered itself.
  std::vector<scenario::Event> entries_;
  scenario::Event last_entry_{}, last_answered_{};
  std::optional<scenario::Action> last_ended_; ///< Unless an event has followed it.
  std::size_t images_ = 0;                     ///< Of the latest launch.
  bool is_in_launch_ = false, has_caught_ = false, has_found_forwarder_ = false;
};

} // namespace sendcheck::fuzz::evidence
