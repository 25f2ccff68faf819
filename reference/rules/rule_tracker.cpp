// Numbers are those of rules.h.
#include "reference/rules/rule_tracker.h"

#include "scenario/parts.h"

namespace sendcheck::reference {

using namespace scenario;

namespace {

unsigned rule_of_step(const Action& action) {
  return is<Send>(action) && target_of(action) == no_class ? 6 : facts_of(action).rule;
}

bool is_load(const Action* action) {
  return is<LoadClass, LoadCategory>(*action);
}

bool is_from_category(Found found) {
  return found.list().origin != nullptr && is<LoadCategory>(found.list().origin->action);
}

bool is_under_way(const Node* node) {
  return node != nullptr && !node->owner->is_initialized() &&
         node->owner->initialization != Class::Initialization::not_started;
}

} // namespace

unsigned rule_of_change(const Action& action, SelectorId selector) {
  // A replace that finds no method of the class's own is an add.
  return selector != no_selector ? 34 : is<Replace>(action) ? 31 : facts_of(action).rule;
}

void RuleTracker::note(unsigned rule, bool decides) {
  if (decides) {
    exercised_.set(rule);
    if (search_) {
      search_->rules.set(rule);
    }
  }
}

void RuleTracker::step_started(const Step& /*step*/, const Action& action) {
  search_.reset();
  // Some rules decide nothing until a lookup or a change follows, and some unless one went before.
  const unsigned rule = rule_of_step(action);
  note(rule,
       rule != 1 && rule != 10 && rule != 34 && (has_searched_ || (rule != 32 && rule != 37)));
  note(52, is<Declare>(action));
  note(53, is<Declare>(action));
  note(20, is<Throw>(action) && initializing_ != 0);
  // Outside an image, +load methods compete only while they wait.
  if (is_load(&action) && imp_for(entries_of(action), load_method) != no_imp) {
    waiting_loads_ = std::ranges::any_of(running_, is_load) ? waiting_loads_ + 1 : 0;
    note(11);
    note(12, waiting_loads_ > 1 || (!running_.empty() && is<EndImage>(*running_.back())));
    note(13);
    note(14, waiting_loads_ > 0);
  }
  top_level_ = running_.empty() ? &action : top_level_;
  running_.push_back(&action);
}

void RuleTracker::searched(Node& start, SelectorId selector, Found found, Purpose purpose) {
  const bool is_own_code = found && found.imp() != runtime_imp;
  search_ = {&start, selector, found};
  has_searched_ = true;
  note(7, rule_of_step(action()) == 7);
  note(10, start.owner->origin == Class::Origin::compiled);
  note(22, purpose == Purpose::retry && found);
  note(29, purpose == Purpose::get_method || rule_of_step(action()) == 29);
  if (purpose == Purpose::probe) {
    note(25, !found && is_hook(selector));
  } else if (selector == initialize_selector && is_under_way(&start)) {
    note(15);
    note(16, is_own_code && (found.holder != &start || is_from_category(found)));
    note(17, !is_own_code);
    note(19, is_under_way(start.owner->instance.superclass));
  } else {
    note(18, purpose == Purpose::send && is_under_way(&start));
  }
  if (is_own_code && purpose != Purpose::probe) {
    note(1, found.holder != &start);
    note(2, found.holder->side != start.side);
    note_winner(found, selector);
  }
}

void RuleTracker::note_winner(Found found, SelectorId selector) {
  constexpr std::size_t most_duplicates = 1024; // Bounds the cost of a lookup.
  std::size_t count = 0;
  (void)found.holder->lists.search(selector, [&](MethodLists::Place other) {
    const bool is_shadowed = other.list != found.place.list;
    note(3, is_shadowed);
    note(4, is_shadowed && is_from_category(found));
    note(5, !is_shadowed && other != found.place);
    return is_shadowed || ++count == most_duplicates;
  });
}

void RuleTracker::initialization_started(const Class& initialized) {
  ++initializing_;
  note(15);
  // A send initializes before it resolves, so here the resolver's own send is the cause.
  note(30, !resolving_.empty() && resolving_.back().first->owner == &initialized);
}

void RuleTracker::resolution_started(Node& start, SelectorId selector, Resolution kind) {
  const Lookup miss{&start, selector};
  if (kind == Resolution::remembered || kind == Resolution::declined) {
    note(40);
    if (start.side == Side::meta ? find_inherited(start, resolve_class_selector)
                                 : find_inherited(*start.isa, resolve_instance_selector)) {
      note(44);
      note(45, older_than_resolver_.contains(miss));
    }
  } else if (kind == Resolution::due) {
    note(21, is_under_way(&start));
    note(26, std::ranges::count(resolving_, miss) != 0);
    note(41, start.superclass != nullptr && start.superclass->misses.contains(selector));
  }
  resolving_.push_back(miss);
}

void RuleTracker::changed(Node& node, SelectorId selector) {
  note(34, selector != no_selector);
  if (!has_searched_ || is<LoadClass>(action())) {
    return;
  }
  const unsigned rule = rule_of_change(action(), selector);
  if (selector != no_selector || entries_of(action()).empty()) {
    changes_.push_back({{&node, selector}, rule});
  } else {
    for (const Entry& entry : entries_of(action())) {
      changes_.push_back({{&node, entry.method.selector}, rule});
    }
  }
  if (node.side == Side::meta &&
      imp_for(entries_of(action()), resolver_for(Side::instance)) != no_imp) {
    older_than_resolver_.clear();
    for (const auto& [missed, mark] : node.owner->instance.misses) {
      older_than_resolver_.emplace(&node.owner->instance, missed);
    }
  }
}

void RuleTracker::recorded(const Event& event) {
  search_.reset();
  note(event.self.kind == Receiver::Kind::metaclass_object ? 24 : 23,
       event.resolving != no_selector);
  note(27, event.kind == Event::Kind::forwarded);
}

// The most particular rule comes first: a minimal scenario holds nothing that the defect can spare.
unsigned RuleTracker::rule_of_search() const {
  const auto& [start, selector, found, decided] = *search_;
  if (decided[22] || decided[2]) {
    return decided[22] ? 22 : 2;
  }
  for (std::size_t index = changes_.size(); index-- > 0;) {
    const auto& [change, rule] = changes_[index];
    if ((change.second == no_selector || change.second == selector) &&
        distance_up(*start, change.first)) {
      return rule;
    }
  }
  for (const unsigned rule : {18U, 7U, rule_of_step(action()) == 29 ? 29U : 5U, 5U, 4U, 3U}) {
    if (decided[rule]) {
      return rule;
    }
  }
  return !found ? 27 : is_from_category(found) ? 32 : 1;
}

unsigned RuleTracker::rule_behind(const Event& event) const {
  if (event.resolving != no_selector) {
    return event.self.kind == Receiver::Kind::metaclass_object ? 24
           : rule_of_step(action()) == 7                       ? 7
                                                               : 22;
  }
  if (!search_ || !(event.is_entry() || is<Responds>(action()))) {
    return event.selector == load_selector ? 13 : rule_of_step(action());
  }
  const RuleSet& decided = search_->rules;
  return !decided[15] ? rule_of_search() : decided[19] ? 19 : decided[16] ? 16 : 15;
}

unsigned RuleTracker::rule_broken(const Event& event, const Event& actual) const {
  if (actual.kind == Event::Kind::wrong_argument) {
    return 51;
  }
  if (actual.kind == Event::Kind::wrong_result && event.kind != Event::Kind::nil) {
    return 52;
  }
  if (actual.kind == Event::Kind::caught || event.kind == Event::Kind::caught) {
    return 60;
  }
  if (actual.kind == Event::Kind::method && event.kind == actual.kind &&
      event.selector == actual.selector && event.imp == actual.imp) {
    return 53;
  }
  const bool same_message = event.selector == actual.selector && event.self == actual.self;
  if (same_message && search_ && event.is_entry() && event.resolving == actual.resolving) {
    // The lookup went wrong. If it found a method where there is none, forwarding is not to blame.
    return rule_of_search() == 27 ? 1 : rule_of_search();
  }
  if (actual.selector == initialize_selector && event.selector != initialize_selector) {
    return 15;
  }
  if (actual.selector == load_selector) {
    return 13;
  }
  if (actual.resolving != no_selector && event.resolving != no_selector) {
    return rule_behind(event) == 22 ? 23 : rule_behind(event);
  }
  if (actual.resolving != no_selector && !(search_ && search_->found)) {
    return rule_of_step(action()) == 7 ? 7 : search_ && search_->rules[40] ? 40 : 22;
  }
  return rule_behind(event);
}

} // namespace sendcheck::reference
