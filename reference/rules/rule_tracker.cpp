#include "reference/rules/rule_tracker.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz::evidence {

using namespace scenario;
using reference::Class;
using reference::Node;

namespace {

Rule rule_of_step(const Action& action) {
  return std::visit(
      Overloaded{[](const LoadClass&) { return Rule::realization; },
                 [](const LoadCategory&) { return Rule::category_flushes; },
                 [](const Allocate&) { return Rule::class_pair; },
                 [](const Register&) { return Rule::class_pair; },
                 [](const Dispose&) { return Rule::dispose; }, [](const Add&) { return Rule::add; },
                 [](const Replace&) { return Rule::replace; },
                 [](const Set&) { return Rule::change_is_seen; },
                 [](const Exchange&) { return Rule::change_is_seen; },
                 [](const Reparent&) { return Rule::reparent; },
                 [](const Flush&) { return Rule::flush; },
                 [](const Responds&) { return Rule::queries; },
                 [](const Send& send) {
                   return send.target == no_class     ? Rule::nil_receiver
                          : send.is_super()           ? Rule::super_send
                          : send.route == Route::call ? Rule::queries
                                                      : Rule::lookup;
                 },
                 [](const auto& /*registers selectors, or returns*/) { return Rule::lookup; }},
      action);
}

bool is_initializing(const Node* node) {
  return node != nullptr && node->owner->initialization == Class::Initialization::running;
}

// Why the method wins among those of its own class.
Rule rule_of_winner(reference::Found found, SelectorId selector) {
  const auto count_in = [&](const reference::MethodList& list) {
    return std::ranges::count(list.methods, selector, &reference::Definition::selector);
  };
  const std::vector<reference::MethodList>& lists = found.holder->lists;
  const Step* origin = lists[found.list].origin;
  if (count_in(lists[found.list]) > 1) {
    return Rule::first_duplicate;
  }
  if (origin != nullptr && std::holds_alternative<LoadCategory>(origin->action)) {
    return Rule::category_wins;
  }
  return std::ranges::count_if(lists, count_in) > 1 ? Rule::list_order : Rule::lookup;
}

} // namespace

void RuleTracker::step_started(const Step& /*step*/, const Action& action) {
  if (running_.empty()) {
    offered_.clear();
  }
  running_.push_back(action);
  search_.reset();
}

void RuleTracker::step_ended() {
  ended_ = std::move(running_.back());
  running_.pop_back();
}

void RuleTracker::searched(Node& start, SelectorId selector, reference::Found found,
                           reference::Purpose purpose) {
  const bool was_offered = std::ranges::find(offered_, selector) != offered_.end();
  search_ = {&start, selector, found, purpose == reference::Purpose::retry && was_offered};
  has_searched_ = true;
  miss_was_remembered_ = false;
}

void RuleTracker::resolution_started(Node& /*start*/, SelectorId /*selector*/,
                                     reference::Resolution kind) {
  miss_was_remembered_ = kind == reference::Resolution::remembered;
}

void RuleTracker::changed(Node& node, SelectorId selector) {
  if (!has_searched_ || std::holds_alternative<LoadClass>(action())) {
    return;
  }
  const Rule rule = selector == no_selector ? rule_of_step(action()) : Rule::change_is_seen;
  if (selector != no_selector || entries_of(action()).empty()) {
    changes_.push_back({&node, selector, rule});
    return;
  }
  for (const Entry& entry : entries_of(action())) {
    changes_.push_back({&node, entry.method.selector, rule});
  }
}

void RuleTracker::recorded(const Event& event) {
  if (event.resolving != no_selector) {
    offered_.push_back(event.resolving);
  }
  search_.reset();
}

std::optional<Rule> RuleTracker::rule_of_last_change(const Search& search) const {
  for (std::size_t index = changes_.size(); index-- > 0;) {
    const Change& change = changes_[index];
    if ((change.selector == no_selector || change.selector == search.selector) &&
        reference::distance_up(*search.start, change.node)) {
      return change.rule;
    }
  }
  return {};
}

// The most particular rule comes first: a minimal scenario holds nothing that the defect can spare.
Rule RuleTracker::rule_of_search(const Search& search) const {
  if (search.follows_resolver && search.found) {
    return Rule::resolve_once;
  }
  if (search.found && search.found.holder->side != search.start->side) {
    return Rule::metaclass_chain;
  }
  if (const std::optional<Rule> rule = rule_of_last_change(search)) {
    return *rule;
  }
  if (search.selector != initialize_selector && is_initializing(search.start)) {
    return Rule::send_in_initialize;
  }
  if (const Rule rule = rule_of_step(action()); rule == Rule::queries || rule == Rule::super_send) {
    return rule;
  }
  return search.found ? rule_of_winner(search.found, search.selector) : Rule::forwarding;
}

Rule RuleTracker::rule_behind(const Event& event) const {
  if (event.resolving != no_selector) {
    return event.self.kind == Receiver::Kind::metaclass_object ? Rule::metaclass_resolver
           : rule_of_step(action()) == Rule::super_send        ? Rule::super_send
                                                               : Rule::resolve_once;
  }
  if (!search_ || !(event.is_entry() || std::holds_alternative<Responds>(action()))) {
    return event.selector == load_selector ? Rule::load : rule_of_step(action());
  }
  if (event.selector == initialize_selector && is_initializing(search_->start)) {
    const Node* parent = search_->start->owner->instance.superclass;
    return is_initializing(parent)                   ? Rule::subclass_in_initialize
           : search_->found.holder != search_->start ? Rule::initialize_is_sent
                                                     : Rule::initialize_first;
  }
  return rule_of_search(*search_);
}

Rule RuleTracker::rule_broken(const Event& event, const Event& actual) const {
  const bool same_message = event.selector == actual.selector && event.self == actual.self;
  if (same_message && search_ && event.is_entry() && event.resolving == actual.resolving) {
    // The lookup went wrong. If it found a method where there is none, forwarding is not to blame.
    const Rule rule = rule_of_search(*search_);
    return rule == Rule::forwarding ? Rule::lookup : rule;
  }
  if (actual.selector == initialize_selector && event.selector != initialize_selector) {
    return Rule::initialize_first;
  }
  if (actual.selector == load_selector) {
    return Rule::load;
  }
  if (actual.resolving != no_selector && event.resolving != no_selector) {
    return rule_behind(event) == Rule::resolve_once ? Rule::which_resolver : rule_behind(event);
  }
  if (actual.resolving != no_selector && !(search_ && search_->found)) {
    return rule_of_step(action()) == Rule::super_send ? Rule::super_send
           : miss_was_remembered_                     ? Rule::miss_is_stored
                                                      : Rule::resolve_once;
  }
  return rule_behind(event);
}

} // namespace sendcheck::fuzz::evidence
