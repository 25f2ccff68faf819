#include "reference/misses.h"

namespace sendcheck::reference {
namespace {

void set_mark(Node& start, SelectorId selector, Mark mark) {
  for (Miss& miss : start.misses) {
    if (miss.selector == selector) {
      miss.mark = mark;
      return;
    }
  }
  start.misses.push_back({selector, mark});
}

} // namespace

Mark Misses::mark(const Node& start, SelectorId selector) const {
  for (const Miss& miss : start.misses) {
    if (miss.selector == selector) {
      return miss.mark;
    }
  }
  return Mark::absent;
}

void Misses::lookup_ended(Node& start, SelectorId selector, bool missed,
                          bool was_initialized) const {
  if (!start.owner->is_initialized()) {
    return; // Rule 21.
  }
  // Storing this result may grow the cache, and objc4's growth discards entries (rule 42).
  flush_possible(start);
  if (missed) {
    const bool is_sure = is_exact() || (memory_ == MissMemory::lossy && was_initialized);
    set_mark(start, selector, is_sure ? Mark::present : Mark::unknown);
  }
}

void Misses::lookup_possible(Node& start, SelectorId selector) const {
  lookup_ended(start, selector, !find_inherited(start, selector), false);
}

void Misses::flush_possible(Node& node) const {
  if (!is_exact()) {
    for (Miss& miss : node.misses) {
      miss.mark = Mark::unknown;
    }
  }
}

} // namespace sendcheck::reference
