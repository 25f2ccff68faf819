#include "reference/model/misses.h"

namespace sendcheck::reference {

Mark Misses::mark(const Node& start, SelectorId selector) const {
  const auto found = start.misses.find(selector);
  return found == start.misses.end() ? Mark::absent : found->second;
}

void Misses::lookup_ended(Node& start, SelectorId selector, bool missed,
                          bool was_initialized) const {
  if (!start.owner->is_initialized()) {
    return; // Rule 21.
  }
  // Storing this result may grow the cache, and objc4's growth discards entries (rule 42).
  flush_possible(start);
  if (missed) {
    const bool is_sure =
        memory_ == MissMemory::exact || (memory_ == MissMemory::lossy && was_initialized);
    start.misses[selector] = is_sure ? Mark::present : Mark::unknown;
  }
}

void Misses::lookup_possible(Node& start, SelectorId selector) const {
  const bool is_open = memory_ == MissMemory::exact && mark(start, selector) != Mark::present;
  lookup_ended(start, selector, !find_inherited(start, selector), false);
  if (is_open && start.misses.contains(selector)) {
    start.misses[selector] = Mark::unknown;
  }
}

void Misses::flush_possible(Node& node) const {
  if (memory_ == MissMemory::lossy) {
    for (auto& [selector, mark] : node.misses) {
      mark = Mark::unknown;
    }
  }
}

} // namespace sendcheck::reference
