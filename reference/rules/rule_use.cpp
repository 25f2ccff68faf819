// Numbers are the rules of docs/dispatch-rules.md.
#include "reference/rules/rule_use.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace reference;

namespace {

constexpr std::array<RuleSummary, rule_count> summaries{{
    {1, "Lookup through superclasses"},
    {2, "The metaclass chain"},
    {3, "The newest list wins"},
    {4, "Category order"},
    {5, "The earliest duplicate wins"},
    {6, "Sends to nil"},
    {7, "Super sends"},
    {8, "An unknown class aborts", "a scenario names only live classes"},
    {9, "A superclass cycle aborts", "a scenario has no cycles"},
    {10, "Realization"},
    {11, "Realization for +load"},
    {12, "The order of +load"},
    {13, "+load is called directly"},
    {14, "A nested +load waits"},
    {15, "+initialize comes first"},
    {16, "+initialize is an ordinary send"},
    {17, "A root without +initialize"},
    {18, "Messages during +initialize"},
    {19, "A subclass inside +initialize"},
    {20, "+initialize throws", "a scenario has no exceptions"},
    {21, "No caching before +initialize ends"},
    {22, "Resolve, then look again"},
    {23, "Which resolver is sent"},
    {24, "The metaclass's resolver"},
    {25, "An absent resolver"},
    {26, "Resolver re-entry"},
    {27, "Forwarding"},
    {28, "The forwarder as an IMP", "a scenario's IMPs are its own"},
    {29, "Queries"},
    {30, "A resolver initializes"},
    {31, "class_addMethod"},
    {32, "A late category"},
    {33, "class_replaceMethod"},
    {34, "A changed IMP"},
    {35, "A nil IMP", "a scenario's IMPs are its own"},
    {36, "class_setSuperclass"},
    {37, "_objc_flush_caches"},
    {38, "Class pairs"},
    {39, "Disposal"},
    {40, "A miss is remembered"},
    {41, "A superclass's remembered miss"},
    {42, "objc4's cache growth", "a trace does not show a cache's size"},
    {43, "objc4's cache capacity", "a trace does not show a cache's size"},
    {44, "A remembered miss hides a resolver"},
    {45, "A new resolver and old misses"},
}};

bool is_load(const Action* action) {
  return std::holds_alternative<LoadClass>(*action) ||
         std::holds_alternative<LoadCategory>(*action);
}

bool defines(const Action& action, SelectorId class_method) {
  return std::ranges::count(entries_of(action), Method{Side::meta, class_method}, &Entry::method) !=
         0;
}

bool is_from_category(Found found) {
  const Step* origin = found.holder->lists[found.list].origin;
  return origin != nullptr && std::holds_alternative<LoadCategory>(origin->action);
}

bool is_under_way(const Class& target) {
  return !target.is_initialized() && target.initialization != Class::Initialization::not_started;
}

} // namespace

std::span<const RuleSummary, rule_count> rule_summaries() {
  return summaries;
}

void RuleUse::step_started(const Step& /*step*/, const Action& action) {
  if (const auto* send = std::get_if<Send>(&action)) {
    note(6, send->target == no_class);
    note(7, send->is_super());
    note(29, send->route == Route::call);
  } else if (is_load(&action)) {
    note_load(action);
  }
  note(31, std::holds_alternative<Add>(action));
  note(33, std::holds_alternative<Replace>(action));
  note(36, std::holds_alternative<Reparent>(action));
  note(37, has_searched_ && std::holds_alternative<Flush>(action));
  note(38, std::holds_alternative<Allocate>(action));
  note(39, std::holds_alternative<Dispose>(action));
  steps_.push_back(&action);
}

// A step is an image of one class or category, so +load methods compete only while they wait.
void RuleUse::note_load(const Action& action) {
  if (!defines(action, load_selector)) {
    return;
  }
  waiting_loads_ = std::ranges::any_of(steps_, is_load) ? waiting_loads_ + 1 : 0;
  note(11);
  note(12, waiting_loads_ > 1);
  note(13);
  note(14, waiting_loads_ > 0);
}

void RuleUse::searched(Node& start, SelectorId selector, Found found, Purpose purpose) {
  has_searched_ = true;
  note(10, start.owner->origin == Class::Origin::compiled);
  note(22, purpose == Purpose::retry && found);
  note(29, purpose == Purpose::responds || purpose == Purpose::get_method);
  if (purpose == Purpose::probe) {
    note(25, !found && is_hook(selector));
  } else if (selector == initialize_selector && is_under_way(*start.owner)) {
    const bool is_own_code = found && found.imp() != runtime_imp;
    note(16, is_own_code && (found.holder != &start || is_from_category(found)));
    note(17, !is_own_code);
  } else {
    note(18, purpose == Purpose::send && is_under_way(*start.owner));
  }
  if (found && !is_hook(selector)) {
    note(1, found.holder != &start);
    note(2, found.holder->side != start.side);
    note_winner(found, selector);
  }
}

void RuleUse::note_winner(Found found, SelectorId selector) {
  const auto count_in = [&](const MethodList& list) {
    return std::ranges::count(list.methods, selector, &Definition::selector);
  };
  const std::span<const MethodList> lists = found.holder->lists;
  const bool shadows = std::ranges::any_of(lists.first(found.list), count_in);
  note(3, shadows);
  note(4, shadows && is_from_category(found));
  note(5, count_in(lists[found.list]) > 1);
}

void RuleUse::initialization_started(const Class& initialized) {
  const Node* parent = initialized.instance.superclass;
  note(15);
  note(19, parent != nullptr && is_under_way(*parent->owner));
  // A send initializes before it resolves, so here the resolver's own send is the cause.
  note(30, !resolving_.empty() && resolving_.back().start->owner == &initialized);
}

void RuleUse::resolution_started(Node& start, SelectorId selector, Resolution kind) {
  const Miss miss{&start, selector};
  if (kind == Resolution::remembered) {
    note(40);
    if (start.side == Side::meta ? find_inherited(start, resolve_class_selector)
                                 : find_inherited(*start.isa, resolve_instance_selector)) {
      note(44);
      note(45, std::ranges::count(older_than_resolver_, miss) != 0);
    }
  } else if (kind == Resolution::due) {
    note(21, is_under_way(*start.owner));
    note(26, std::ranges::count(resolving_, miss) != 0);
    note(41, start.superclass != nullptr && start.superclass->misses.contains(selector));
  }
  resolving_.push_back(miss);
}

void RuleUse::changed(Node& node, SelectorId selector) {
  const Action& action = *steps_.back();
  note(32, has_searched_ && std::holds_alternative<LoadCategory>(action));
  note(34, selector != no_selector);
  if (node.side == Side::meta && defines(action, resolve_instance_selector)) {
    older_than_resolver_.clear();
    for (const auto& [missed, mark] : node.owner->instance.misses) {
      older_than_resolver_.push_back({&node.owner->instance, missed});
    }
  }
}

void RuleUse::recorded(const Event& event) {
  if (event.resolving != no_selector) {
    note(event.self.kind == Receiver::Kind::metaclass_object ? 24 : 23);
  }
  note(27, event.kind == Event::Kind::forwarded);
}

} // namespace sendcheck::fuzz
