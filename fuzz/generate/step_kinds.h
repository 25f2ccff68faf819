// The kinds of step, and the one table that says how often each is written.
#pragma once

#include "fuzz/generate/random.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

#include <array>
#include <span>

namespace sendcheck::fuzz {

enum class StepKind : std::uint8_t {
  category,
  add,
  replace,
  set,
  exchange,
  reparent,
  flush,
  send,
  lookup,
  call,
  super,
  raw_super,
  responds,
  load_class,
  allocate,
  register_class,
  dispose,
  pad_selectors,
  order_selectors,
  constant,
  return_result,
};
constexpr std::size_t step_kind_count = scenario::index_of(StepKind::return_result) + 1;

/// The steps that alter what a lookup in an existing class does. They come first in StepKind.
constexpr std::array change_kinds{StepKind::category, StepKind::add,      StepKind::replace,
                                  StepKind::set,      StepKind::exchange, StepKind::reparent,
                                  StepKind::flush};
constexpr std::array message_kinds{StepKind::send,  StepKind::lookup,    StepKind::call,
                                   StepKind::super, StepKind::raw_super, StepKind::responds};

StepKind kind_of(const scenario::Action& action);

/// Swarm testing: each scenario favours some kinds and nearly omits others, which gets to states
/// that an even mix would keep undoing.
class StepWeights {
public:
  StepWeights(Random& random, const reference::Profile& profile);

  [[nodiscard]] bool is_on(StepKind kind) const { return weight(kind) != 0; }
  StepKind pick(Random& random) const;
  StepKind pick(Random& random, std::span<const StepKind> among) const;

private:
  [[nodiscard]] std::size_t weight(StepKind kind) const {
    return weights_[scenario::index_of(kind)];
  }

  std::array<std::size_t, step_kind_count> weights_{};
};

} // namespace sendcheck::fuzz
