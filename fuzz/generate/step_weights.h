// Swarm testing: each scenario favours some kinds of step and nearly omits others, which gets to
// states that an even mix would keep undoing.
#pragma once

#include "fuzz/generate/random.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz {

using scenario::StepKind;

class StepWeights {
public:
  StepWeights(Random& random, const reference::Profile& profile) {
    constexpr std::array<std::size_t, 5> factors{1, 1, 16, 16, 64};
    std::ranges::transform(scenario::step_table.rows, weights_.begin(), [&](const auto& facts) {
      return random.pick(factors) * (profile.lacks(facts) ? 0 : facts.weight);
    });
  }

  /// A kind that the runtime lacks is off everywhere, motifs included.
  [[nodiscard]] bool is_on(StepKind kind) const { return weights_[index_of(kind)] != 0; }

  StepKind pick(Random& random, bool (scenario::Facts::*fits)() const = nullptr) const {
    const auto weight = [&](StepKind kind) {
      return fits == nullptr || (facts_of(kind).*fits)() ? weights_[index_of(kind)] : 0;
    };
    return scenario::pick_kind(weight, [&](std::size_t total) { return random.below(total); });
  }

private:
  std::array<std::size_t, scenario::step_kind_count> weights_{};
};

} // namespace sendcheck::fuzz
