// The runtime gives selectors consecutive addresses in order of first use, and addresses decide
// which of them collide in a cache. These rewrites keep the distances that matter in few steps.
#include "fuzz/minimize/history.h"
#include "fuzz/minimize/passes.h"

#include <algorithm>
#include <bit>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

std::uint32_t& padding_at(const Site& site, Scenario& candidate, std::size_t index) {
  return std::get<PadSelectors>(site.block_in(candidate)[index].action).count;
}

template <class Kind>
Kind& last_step_or_new(std::vector<Step>& steps) {
  if (steps.empty() || !is<Kind>(steps.back().action)) {
    steps.push_back({Kind{}});
  }
  return std::get<Kind>(steps.back().action);
}

} // namespace

void shrink_padding(Site& site) {
  const auto* pad = std::get_if<PadSelectors>(&site.action());
  if (pad == nullptr) {
    return;
  }
  const std::vector<Step>& steps = site.block_in(site.scenario());
  for (std::size_t earlier = site.index(); earlier-- != 0;) {
    if (is<PadSelectors>(steps[earlier].action)) {
      padding_at(site, site.propose_without_step(), earlier) += pad->count;
      break;
    }
  }
  // Caches are indexed by the low bits, so taking a power of two away tends to keep a collision.
  for (std::uint32_t less = std::bit_floor(pad->count); less != 0; less /= 2) {
    if (less != pad->count) {
      site.propose_instead(PadSelectors{pad->count - less});
    }
  }
}

void pad_instead_of_ordering(Site& site) {
  const auto* order = std::get_if<OrderSelectors>(&site.action());
  if (order == nullptr) {
    return;
  }
  std::vector<bool> used(site.scenario().names.selectors.size());
  for_each_step(site.scenario(), [&](const Step& step) {
    for_each_part(step.action, [&](const Method& method) {
      if (is_named(method.selector)) {
        used[index_of(method.selector)] = true;
      }
    });
  });
  const auto fillers = static_cast<std::uint32_t>(std::ranges::count_if(
      order->selectors, [&](SelectorId id) { return is_named(id) && !used[index_of(id)]; }));
  if (fillers == 0) {
    return;
  }
  // The gap has to open between the first uses of the selectors that it kept apart.
  const std::size_t end =
      std::min(site.block_in(site.scenario()).size(), site.index() + partner_limit);
  for (std::size_t place = site.index(); place != end; ++place) {
    std::vector<Step>& steps = site.block_in(site.propose_without_step());
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(place), {PadSelectors{fillers}});
  }
}

Scenario with_pinned_selectors(const Scenario& scenario, const reference::Profile& profile) {
  std::vector<Step> pins;
  std::vector<bool> registered(scenario.names.selectors.size());
  for (const Performed& performed : history_of(scenario, profile)) {
    if (const auto* pad = std::get_if<PadSelectors>(&performed.action)) {
      last_step_or_new<PadSelectors>(pins).count += pad->count;
    }
    for_each_part(performed.action, [&](SelectorId selector) {
      if (is_named(selector) && !is_hook(selector) && !registered[index_of(selector)]) {
        registered[index_of(selector)] = true;
        last_step_or_new<OrderSelectors>(pins).selectors.push_back(selector);
      }
    });
  }
  Scenario pinned = scenario;
  for_each_block(pinned, [](std::vector<Step>& steps) {
    std::erase_if(steps, [](const Step& step) { return facts_of(step.action).has(lays_out); });
  });
  pinned.steps.insert(pinned.steps.begin(), pins.begin(), pins.end());
  return pinned;
}

} // namespace sendcheck::fuzz::shrink
