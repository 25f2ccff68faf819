// The layout of the counters. Each family is a dense table, so no two features share a counter.
#pragma once

#include "fuzz/generate/features.h"
#include "fuzz/generate/step_weights.h"
#include "scenario/trace.h"

#include <algorithm>
#include <bit>

namespace sendcheck::fuzz {

/// The innermost thing that the runtime is in the middle of.
enum class Context : std::uint8_t { top_level, method, initialize, resolver, load };

/// 0, 1, 2, 3-4, 5-8 and so on, so that passing a power of two is always news.
constexpr std::size_t bucket(std::size_t value) {
  return value == 0 ? 0 : 1 + static_cast<std::size_t>(std::bit_width(value - 1));
}

template <std::size_t Rank>
struct Family {
  std::size_t begin;
  std::array<std::size_t, Rank> extents;

  [[nodiscard]] constexpr std::size_t end() const {
    std::size_t size = 1;
    for (const std::size_t extent : extents) {
      size *= extent;
    }
    return begin + size;
  }

  /// A coordinate past its extent counts as the last one.
  template <class... Coordinates>
    requires(sizeof...(Coordinates) == Rank)
  void mark(std::span<std::uint8_t> counters, Coordinates... coordinates) const {
    const std::array<std::size_t, Rank> at{static_cast<std::size_t>(coordinates)...};
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      index = index * extents[axis] + std::min(at[axis], extents[axis] - 1);
    }
    counters[begin + index] = 1;
  }
};

namespace family {

using scenario::step_kind_count;

constexpr std::size_t flag = 2;
constexpr std::size_t sides = 2;
constexpr std::size_t contexts = 5;
constexpr std::size_t purposes = 5;
constexpr std::size_t places = 4; ///< Nowhere, own, inherited, a root's instance side.
constexpr std::size_t states = 4; ///< Of initialization.
constexpr std::size_t origins = 3;
constexpr std::size_t resolutions = 4;
constexpr std::size_t receivers = 5;
constexpr std::size_t event_kinds = index_of(scenario::Event::Kind::end_of_step);
constexpr std::size_t nestings = 3;
constexpr std::size_t sizes = 10; ///< Buckets; the last is past 128.
constexpr std::size_t quarters = 4;
constexpr auto changes = static_cast<std::size_t>(
    std::ranges::count_if(scenario::step_table.rows, &scenario::Facts::is_change));
static_assert(std::ranges::is_partitioned(scenario::step_table.rows, &scenario::Facts::is_change));
constexpr std::size_t transitions = 5;
constexpr std::size_t relations = 4;

constexpr Family<3> step{0, {step_kind_count, contexts, nestings}};
constexpr Family<3> event{step.end(), {event_kinds, contexts, receivers}};
constexpr Family<4> lookup{event.end(), {purposes, sides, places, contexts}};
constexpr Family<4> route{lookup.end(), {step_kind_count, sides, places, states}};
constexpr Family<3> hops{route.end(), {sides, places, sizes}};
constexpr Family<2> lists_searched{hops.end(), {sizes, sizes}};
constexpr Family<3> position{lists_searched.end(), {sizes, quarters, sizes}};
constexpr Family<4> cached{position.end(), {sides, flag, flag, sizes + 1}};
constexpr Family<4> resolution{cached.end(), {resolutions, sides, contexts, states}};
constexpr Family<4> initialization{resolution.end(), {origins, states + 1, contexts, flag}};
constexpr Family<3> change_state{initialization.end(), {changes, origins, states}};
constexpr Family<2> change_width{change_state.end(), {changes, sizes}};
constexpr Family<4> stale{change_width.end(), {changes, sides + 1, transitions, sizes}};
constexpr Family<3> stale_context{stale.end(), {changes, transitions, contexts}};
constexpr Family<3> stale_route{stale_context.end(), {changes, sides, step_kind_count}};
constexpr Family<4> unaffected{stale_route.end(), {changes, sides, relations, flag}};
constexpr Family<2> signature{unaffected.end(), {scenario::type_table.size(), sizes}};
static_assert(signature.end() <= feature_count);

} // namespace family
} // namespace sendcheck::fuzz
