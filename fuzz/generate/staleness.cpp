#include "fuzz/generate/staleness.h"

namespace sendcheck::fuzz {

using namespace scenario;
using reference::distance_up;
using reference::Node;

namespace {

enum class Transition : std::uint8_t { appeared, vanished, moved, new_imp, miss_forgotten };
enum class Relation : std::uint8_t { ancestor, descendant, same_owner_or_sibling, other };

// Bounds the cost of a lookup; the change that matters is nearly always recent.
constexpr std::size_t changes_considered = 12;

Relation relation_to(const Node& start, const Node& changed) {
  if (distance_up(start, &changed)) {
    return Relation::ancestor;
  }
  if (distance_up(changed, &start)) {
    return Relation::descendant;
  }
  return start.owner == changed.owner || start.superclass == changed.superclass
             ? Relation::same_owner_or_sibling
             : Relation::other;
}

Transition transition_between(const Node* old_holder, const Node* holder) {
  if (old_holder == holder) {
    return holder == nullptr ? Transition::miss_forgotten : Transition::new_imp;
  }
  if (old_holder == nullptr) {
    return Transition::appeared;
  }
  return holder == nullptr ? Transition::vanished : Transition::moved;
}

} // namespace

void Staleness::searched(Node& start, SelectorId selector, reference::Found found, StepKind kind) {
  Cache& cache = caches_[&start];
  const Answer now{found.holder, found ? found.imp() : no_imp, changes_.size(), cache.flushes};
  const auto [slot, is_first] = cache.answers.try_emplace(selector, now);
  const bool was_cached = !is_first && slot->second.flushes_seen == cache.flushes;
  if (slot->second.changes_seen != now.changes_seen) {
    compare(start, selector, slot->second, now, kind);
  }
  slot->second = now;
  cache.size += was_cached ? 0 : 1;
  family::cached.mark(counters_, start.side, bool(found), was_cached, bucket(cache.size));
  reach_.most_selectors_cached = std::max<std::uint64_t>(reach_.most_selectors_cached, cache.size);
}

void Staleness::compare(const Node& start, SelectorId selector, const Answer& before,
                        const Answer& now, StepKind kind) {
  const bool is_miss = now.holder == nullptr;
  if (before.imp == now.imp && (!is_miss || before.flushes_seen == now.flushes_seen)) {
    const Change& last = changes_.back();
    family::unaffected.mark(counters_, last.kind, start.side, relation_to(start, *last.node),
                            is_miss);
    return;
  }

  const Transition transition = transition_between(before.holder, now.holder);
  const auto could_cause = [&](const Change& change) {
    if (transition == Transition::miss_forgotten) {
      return change.selector == no_selector;
    }
    return change.kind == "reparent"_step ||
           (change.kind != "flush"_step && change.node == now.holder &&
            (change.selector == selector || change.selector == no_selector));
  };
  const std::size_t count = std::min(now.changes_seen - before.changes_seen, changes_considered);
  for (std::size_t age = 1; age <= count; ++age) {
    const Change& change = changes_[changes_.size() - age];
    if (const auto hops = could_cause(change) ? distance_up(start, change.node) : std::nullopt) {
      const std::size_t side = start.side == change.node->side ? index_of(start.side) : 2;
      family::stale.mark(counters_, change.kind, side, transition, bucket(*hops));
      family::stale_context.mark(counters_, change.kind, transition, change.context);
      family::stale_route.mark(counters_, change.kind, start.side, kind);
      return;
    }
  }
}

void Staleness::changed(Node& node, SelectorId selector, StepKind kind, Context context) {
  changes_.push_back({&node, selector, kind, context});
  std::size_t caches_below = 0;
  for (const Node* below : reference::subtree(node)) {
    if (const auto found = caches_.find(below); found != caches_.end()) {
      ++caches_below;
      if (selector == no_selector) {
        found->second.size = 0;
        ++found->second.flushes;
      }
    }
  }
  family::change_width.mark(counters_, kind, bucket(caches_below));
}

} // namespace sendcheck::fuzz
