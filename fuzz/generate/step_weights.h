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
  StepWeights(Random& random, const reference::Profile& profile)
      : profile_(profile), is_wide_(!random.one_in(3)) {
    constexpr std::array<std::size_t, 5> factors{1, 1, 16, 16, 64};
    const reference::Quirks quirks(profile);
    for (std::size_t row = 0; row < weights_.size(); ++row) {
      const scenario::Facts& facts = scenario::step_table.rows[row];
      is_on_[row] = quirks.lack_of(static_cast<StepKind>(row)) == nullptr;
      const bool is_picked = is_on_[row] && (is_wide_ || is_basic(static_cast<StepKind>(row)));
      weights_[row] = random.pick(factors) * (is_picked ? facts.weight : 0);
    }
  }

  /// A kind that the runtime lacks is off everywhere, motifs included.
  [[nodiscard]] bool is_on(StepKind kind) const { return is_on_[index_of(kind)]; }
  /// Otherwise the scenario keeps to the basic steps, in which most faults show.
  [[nodiscard]] bool is_wide() const { return is_wide_; }
  [[nodiscard]] const reference::Profile& profile() const { return profile_; }

  StepKind pick(Random& random, bool (scenario::Facts::*fits)() const = nullptr) const {
    const auto weight = [&](StepKind kind) {
      return fits == nullptr || (facts_of(kind).*fits)() ? weights_[index_of(kind)] : 0;
    };
    return scenario::pick_kind(weight, [&](std::size_t total) { return random.below(total); });
  }

private:
  static constexpr bool is_basic(StepKind kind) { return kind <= scenario::kind_named("return"); }

  const reference::Profile& profile_;
  bool is_wide_;
  std::array<bool, scenario::step_kind_count> is_on_{};
  std::array<std::size_t, scenario::step_kind_count> weights_{};
};

} // namespace sendcheck::fuzz
