#include "fuzz/generate/step_kinds.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

bool is_lacking(StepKind kind, const reference::Profile& profile) {
  using reference::Quirk;
  constexpr std::pair<StepKind, Quirk> switches[] = {
      {StepKind::category, Quirk::no_category}, {StepKind::set, Quirk::no_set},
      {StepKind::exchange, Quirk::no_exchange}, {StepKind::reparent, Quirk::no_reparent},
      {StepKind::flush, Quirk::no_flush},       {StepKind::dispose, Quirk::no_dispose},
      {StepKind::call, Quirk::no_call},         {StepKind::super, Quirk::no_super},
      {StepKind::raw_super, Quirk::no_super},   {StepKind::constant, Quirk::no_constant},
  };
  return std::any_of(std::begin(switches), std::end(switches), [&](const auto& entry) {
    return entry.first == kind && profile.has(entry.second) != nullptr;
  });
}

// Zero switches a kind off everywhere, motifs included.
std::size_t usual_weight(StepKind kind, const reference::Profile& profile) {
  if (is_lacking(kind, profile)) {
    return 0;
  }
  switch (kind) {
  case StepKind::send:
    return 24;
  case StepKind::category:
  case StepKind::add:
  case StepKind::reparent:
  case StepKind::load_class:
    return 6;
  case StepKind::replace:
  case StepKind::set:
  case StepKind::exchange:
  case StepKind::responds:
    return 5;
  case StepKind::lookup:
  case StepKind::call:
  case StepKind::super:
  case StepKind::raw_super:
  case StepKind::flush:
  case StepKind::constant:
  case StepKind::register_class:
    return 3;
  case StepKind::allocate:
  case StepKind::return_result:
    return 2;
  case StepKind::dispose:
  case StepKind::pad_selectors:
  case StepKind::order_selectors:
    return 1;
  }
  return 0;
}

StepKind kind_of(Route route) {
  switch (route) {
  case Route::send:
    break;
  case Route::lookup:
    return StepKind::lookup;
  case Route::call:
    return StepKind::call;
  case Route::super:
    return StepKind::super;
  case Route::raw_super:
    return StepKind::raw_super;
  }
  return StepKind::send;
}

constexpr auto all_kinds = [] {
  std::array<StepKind, step_kind_count> kinds{};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    kinds[index] = static_cast<StepKind>(index);
  }
  return kinds;
}();

} // namespace

StepKind kind_of(const Action& action) {
  return std::visit(Overloaded{
                        [](const LoadClass&) { return StepKind::load_class; },
                        [](const LoadCategory&) { return StepKind::category; },
                        [](const Allocate&) { return StepKind::allocate; },
                        [](const Register&) { return StepKind::register_class; },
                        [](const Dispose&) { return StepKind::dispose; },
                        [](const Add&) { return StepKind::add; },
                        [](const Replace&) { return StepKind::replace; },
                        [](const Set&) { return StepKind::set; },
                        [](const Exchange&) { return StepKind::exchange; },
                        [](const Reparent&) { return StepKind::reparent; },
                        [](const Flush&) { return StepKind::flush; },
                        [](const Constant&) { return StepKind::constant; },
                        [](const PadSelectors&) { return StepKind::pad_selectors; },
                        [](const OrderSelectors&) { return StepKind::order_selectors; },
                        [](const Send& send) { return kind_of(send.route); },
                        [](const Responds&) { return StepKind::responds; },
                        [](const Return&) { return StepKind::return_result; },
                    },
                    action);
}

StepWeights::StepWeights(Random& random, const reference::Profile& profile) {
  constexpr std::array<std::size_t, 5> factors{1, 1, 16, 16, 64};
  for (const StepKind kind : all_kinds) {
    weights_[index_of(kind)] = usual_weight(kind, profile) * random.pick(factors);
  }
}

StepKind StepWeights::pick(Random& random) const {
  return pick(random, all_kinds);
}

StepKind StepWeights::pick(Random& random, std::span<const StepKind> among) const {
  std::size_t total = 0;
  for (const StepKind kind : among) {
    total += weight(kind);
  }
  std::size_t ticket = total == 0 ? 0 : random.below(total);
  for (const StepKind kind : among) {
    if (ticket < weight(kind)) {
      return kind;
    }
    ticket -= weight(kind);
  }
  return among.front();
}

} // namespace sendcheck::fuzz
