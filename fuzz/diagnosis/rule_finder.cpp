// Numbers are the rules of docs/dispatch-rules.md.
#include "fuzz/diagnosis/rule_finder.h"

#include "scenario/parts.h"

namespace sendcheck::fuzz::evidence {

using namespace scenario;
using reference::Instance;

namespace {

bool is_among(unsigned rule, std::initializer_list<unsigned> rules) {
  return std::ranges::count(rules, rule) != 0;
}

} // namespace

void RuleFinder::step_started(const Step& step, const Action& started) {
  RuleTracker::step_started(step, started);
  entries_.emplace_back();
  has_found_forwarder_ = false;
  if (is<Associate, Own, Synchronize>(started)) {
    marked_.insert(target_of(started));
  } else if (const auto* block = std::get_if<MakeBlock>(&started)) {
    blocks_.insert(block->imp);
  } else if (const auto* forwarder = std::get_if<NameForwarder>(&started)) {
    forwarder_ = forwarder->imp;
  } else if (is<BeginImage, EndImage>(started)) {
    images_ = (is_in_launch_ ? images_ : 0) + (is<BeginImage>(started) ? 1 : 0);
    is_in_launch_ = is<BeginImage>(started);
  }
}

// A result is checked as its step ends, before the model's next event.
void RuleFinder::step_ended() {
  last_ended_ = action();
  last_answered_ = entries_.back();
  entries_.pop_back();
  RuleTracker::step_ended();
}

void RuleFinder::searched(reference::Node& start, SelectorId selector, reference::Found found,
                          reference::Purpose purpose) {
  RuleTracker::searched(start, selector, found, purpose);
  has_found_forwarder_ = has_found_forwarder_ || (found && found.imp() == forwarder_);
}

void RuleFinder::recorded(const Event& event) {
  last_ended_.reset();
  has_caught_ = has_caught_ || event.kind == Event::Kind::caught;
  if (event.is_entry()) {
    last_entry_ = entries_.back() = event;
  }
  RuleTracker::recorded(event);
}

std::optional<unsigned> RuleFinder::rule_of_damage(const Event& actual) const {
  if (actual.kind == Event::Kind::wrong_argument && blocks_.contains(last_entry_.imp)) {
    return 61;
  }
  if (actual.kind != Event::Kind::wrong_result || actual.detail != 0) {
    return {};
  }
  if (last_ended_ && is<Retain>(*last_ended_)) {
    return 58;
  }
  // imp_getBlock is asked as a block is installed.
  const auto is_block = [&](const Entry& entry) { return blocks_.contains(entry.imp); };
  return std::ranges::any_of(entries_of(action()), is_block) ? std::optional(61U) : std::nullopt;
}

std::optional<unsigned> RuleFinder::rule_of_step(const Event& expected, const Event& actual) const {
  if (is<EndImage>(action())) {
    const bool is_about_order =
        expected.selector == load_selector && actual.selector == load_selector;
    return is_about_order && images_ == 1 ? 12 : 54;
  }
  if (is<Declare>(action())) {
    return 53;
  }
  if (!facts_of(action()).has(counts) || is_hook(expected.selector) || is_hook(actual.selector)) {
    return {};
  }
  // All that disposal sends is the release of what the object owns.
  return is<Destroy>(action()) && expected.is_entry() ? 56 : facts_of(action()).rule;
}

std::optional<unsigned> RuleFinder::rule_of_imp(const Event& expected, const Event& actual) const {
  if (has_found_forwarder_) {
    return 28;
  }
  const bool ran_another =
      actual.is_entry() && actual.imp != expected.imp && !blocks_.contains(actual.imp);
  return expected.is_entry() && blocks_.contains(expected.imp) && !ran_another ? std::optional(61U)
                                                                               : std::nullopt;
}

std::optional<unsigned> RuleFinder::rule_of_receiver(const Event& expected) const {
  const auto found = instances_.find(target_of(action()));
  if (found == instances_.end() || !is<Send, GetClass, SetClass>(action())) {
    return {};
  }
  const Instance& target = *found->second;
  if (target.forwarding_target != nullptr && expected.is_entry() &&
      expected.self == Receiver{Receiver::Kind::instance, target.forwarding_target->name}) {
    return 62;
  }
  if (target.kind == Instance::Kind::tagged) {
    return 57;
  }
  if (marked_.contains(target.name)) {
    return 56;
  }
  const bool has_moved =
      target.kind == Instance::Kind::named && target.isa != &target.made_as->instance;
  return has_moved ? std::optional(55U) : std::nullopt;
}

unsigned RuleFinder::rule_for(const Event& expected, const Event& actual) const {
  const unsigned general = rule_broken(expected, actual);
  if (actual.kind == Event::Kind::wrong_argument || actual.kind == Event::Kind::wrong_result ||
      general == 60) {
    return rule_of_damage(actual).value_or(general);
  }
  if (const auto rule = rule_of_step(expected, actual)) {
    return *rule;
  }
  if (has_caught_ && exercised()[20] && is_among(general, {15, 16, 18, 19})) {
    return 20;
  }
  const bool is_plain_lookup =
      is_among(general, {1, 2, 3, 4, 5, 7, 22, 27, 29, 31, 32, 33, 34, 40, 55});
  if (!is_plain_lookup) {
    return general;
  }
  const unsigned otherwise = has_caught_ ? 60 : general;
  return rule_of_imp(expected, actual).value_or(rule_of_receiver(expected).value_or(otherwise));
}

} // namespace sendcheck::fuzz::evidence
