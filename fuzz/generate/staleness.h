// Notices when a lookup is repeated after a change, which is when a cache can be wrong.
#pragma once

#include "fuzz/generate/feature_space.h"

#include <unordered_map>

namespace sendcheck::fuzz {

class Staleness {
public:
  Staleness(std::span<std::uint8_t> counters, Reach& reach) : counters_(counters), reach_(reach) {}

  /// `kind` is the step that looks up, or that makes the change.
  void searched(reference::Node& start, scenario::SelectorId selector, reference::Found found,
                StepKind kind);
  void changed(reference::Node& node, scenario::SelectorId selector, StepKind kind,
               Context context);

private:
  struct Change {
    const reference::Node* node;
    scenario::SelectorId selector;
    StepKind kind;
    Context context;
  };
  struct Answer {
    const reference::Node* holder;
    scenario::ImpId imp;
    std::size_t changes_seen;
    std::size_t flushes_seen;
  };
  /// What a cache that is emptied only by flushes would hold, and what it held before.
  struct Cache {
    std::unordered_map<scenario::SelectorId, Answer> answers;
    std::size_t size = 0;
    std::size_t flushes = 0;
  };

  void compare(const reference::Node& start, scenario::SelectorId selector, const Answer& before,
               const Answer& now, StepKind kind);

  std::span<std::uint8_t> counters_;
  Reach& reach_;
  std::vector<Change> changes_;
  std::unordered_map<const reference::Node*, Cache> caches_;
};

} // namespace sendcheck::fuzz
