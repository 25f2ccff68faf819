// The marks of rules 44 to 49: one per start class and selector, absent unless listed.
#pragma once

#include "reference/model/hierarchy.h"
#include "reference/model/profile.h"

namespace sendcheck::reference {

class Misses {
public:
  explicit Misses(MissMemory memory) : memory_(memory) {}

  [[nodiscard]] Mark mark(const Node& start, SelectorId selector) const;

  /// A lookup ended. `was_initialized` is the state of the class when it began.
  void lookup_ended(Node& start, SelectorId selector, bool missed, bool was_initialized) const;

  /// The runtime may have made this lookup, and nothing shows whether it did.
  void lookup_possible(Node& start, SelectorId selector) const;

  /// A rule 34 operation may have emptied this node's cache.
  void flush_possible(Node& node) const;

private:
  MissMemory memory_;
};

} // namespace sendcheck::reference
