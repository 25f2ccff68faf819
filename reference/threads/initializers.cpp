#include "reference/threads/initializers.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;

bool is_always_found(const Outset& outset, Node& start, SelectorId selector) {
  for (Node* node = &start; node != nullptr; node = node->superclass) {
    if (const Found found = find_own(*node, selector)) {
      return found.imp() != runtime_imp;
    }
    if (outset.links.may_move(*node->owner)) {
      break;
    }
  }
  return false;
}

Initializers::Initializers(const Names& names, const Outset& outset, const History& history)
    : names_(names), outset_(outset), history_(history) {
  for (const Performance& step : history) {
    for (const Call& call : step.calls) {
      if (call.entry.selector != initialize_selector) {
        continue;
      }
      const Class& target = outset[call.entry.self.of];
      if (target.is_initialized() || !runs_.emplace(&target, Run{&step, &call}).second) {
        complain(step, "initializes-twice", subject(target) + " runs a second time");
      }
    }
  }
}

std::string Initializers::subject(const Class& target) const {
  return "+[" + names_[target.name] + " initialize]";
}

void Initializers::complain(const Performance& step, std::string_view how,
                            const std::string& account) {
  if (!breach_) {
    breach_ = {Breach::Kind::initialize, step.top_level, account, how};
  }
}

Time Initializers::require(Class* start, const Performance& step, Time time) {
  const Class* const own = start;
  Time free_from = 0;
  while (start != nullptr && !start->is_initialized()) {
    const auto run = runs_.find(start);
    if (run == runs_.end() ? is_always_found(outset_, start->meta, initialize_selector)
                           : run->second.call->entry.time > time) {
      complain(step, "skips-initialize",
               "a message gets through before " + subject(*start) + " has begun");
    } else if (run != runs_.end() && run->second.step->thread != step.thread) {
      free_from = std::max(free_from, run->second.call->returned);
      if (free_from > time) {
        complain(step, start == own ? "overtakes-initialize" : "overtakes-superclass-initialize",
                 "a message gets through while another thread is in " + subject(*start));
      }
    }
    // A new superclass is not initialized for a class that already is (rule 36).
    Node* const parent = outset_.links.may_move(*start) ? nullptr : start->instance.superclass;
    start = parent != nullptr ? parent->owner : nullptr;
  }
  return free_from;
}

bool Initializers::may_wait_for(const Performance& step, const Class& target) const {
  bool needs = false;
  for_each_part(step.action, [&](ClassId name) {
    if (name != no_class) {
      // A metaclass's resolver is a message to its isa (rule 24).
      needs = needs || outset_[name].meta.isa == &target.meta ||
              std::ranges::count(outset_.links.lineage(outset_[name]), &target) != 0;
    }
  });
  return needs && facts_of(step.action).has(looks_up);
}

bool Initializers::explain_deadlock() const {
  std::multimap<std::uint32_t, std::uint32_t> waits;
  for (const Performance& step : history_) {
    for (const auto& [target, run] : runs_) {
      if (step.is_stuck && run.call->returned == never && run.step->thread != step.thread &&
          may_wait_for(step, *target)) {
        waits.emplace(step.thread, run.step->thread);
      }
    }
  }
  // What is left once every wait for a thread that does not wait is gone has a cycle.
  for (std::size_t before = 0; before != waits.size();) {
    before = waits.size();
    std::erase_if(waits, [&](const auto& wait) { return !waits.contains(wait.second); });
  }
  return !waits.empty();
}

} // namespace sendcheck::reference
