// Dropping a step renumbers the instructions of the others. So a stop is held to its place in the
// runtime's code, and each candidate is stopped wherever it passes that place.
#include "fuzz/minimize/minimizer.h"

#include "fuzz/engine/schedules.h"
#include "scenario/limits.h"
#include "scenario/threads.h"

#include <unordered_map>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

/// Which of an instruction's visits a failure was seen at, counted from either end.
struct Visit {
  std::size_t before = 0, after = 0;
};

std::vector<std::uint32_t> likely_stops(std::span<const std::uint32_t> visits, Visit seen) {
  constexpr std::size_t kept_at_each_end = 8;
  std::vector<std::uint32_t> stops = every_stop(visits);
  std::erase_if(stops, [&](std::uint32_t stop) {
    const Visit own{stop - std::size_t{1}, visits.size() - stop};
    return std::min(own.before, own.after) >= kept_at_each_end && own.before != seen.before &&
           own.after != seen.after;
  });
  return stops;
}

// A race's window often holds a loop or a helper, whose visits are renumbered by each step that is
// dropped. An instruction that runs seldom is a better landmark, so those nearby come first.
// The others follow, since hashed addresses can renumber the instructions from one run to the next.
std::vector<std::uint32_t> stops_near(std::uint32_t stop, std::span<const std::uint32_t> path) {
  constexpr std::size_t most_landmarks = 48;
  std::unordered_map<std::uint32_t, std::size_t> visits;
  for (const std::uint32_t offset : path) {
    ++visits[offset];
  }
  const auto distance = [&](std::uint32_t other) {
    return std::max(other, stop) - std::min(other, stop);
  };
  std::vector<std::uint32_t> by_distance = every_stop(path), landmarks, others;
  std::ranges::sort(by_distance, {}, [&](auto other) { return std::pair(distance(other), other); });
  for (const std::uint32_t other : by_distance) {
    if (visits[path[other - 1]] <= 2 && landmarks.size() < most_landmarks) {
      landmarks.push_back(other);
    } else if (distance(other) <= farthest_drift) {
      others.push_back(other);
    }
  }
  landmarks.insert(landmarks.end(), others.begin(), others.end());
  return landmarks;
}

std::vector<std::uint32_t> path_of(const Scenario& open, Runner& runner) {
  return runner.run_once(open, reference::predict(open, runner.profile()), {}).path;
}

Verdict check_for(const SameRace& is_same, Runner& runner, const Scenario& candidate,
                  const StopChoice& choose, std::optional<std::uint32_t> only = {}) {
  return check_schedules(runner, candidate, {choose, only, [&](const Verdict& verdict) {
                                               return !is_same(candidate, verdict);
                                             }});
}

std::optional<std::uint32_t> stop_at(Waypoint place, std::span<const std::uint32_t> path) {
  for (std::uint32_t stop = 1; stop <= path.size(); ++stop) {
    if (path[stop - 1] == place.offset && --place.visit == 0) {
      return stop;
    }
  }
  return {};
}

std::vector<std::size_t> stopped_steps(const Scenario& scenario) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    if (scenario.steps[index].stop != no_stop || scenario.steps[index].is_preempted()) {
      indices.push_back(index);
    }
  }
  return indices;
}

void pin(Minimized& result) {
  if (Step* explored = explored_step(result.scenario)) {
    // A failure that needs no stop there still needs its threads to take turns.
    explored->stop = result.verdict.stop;
    explored->stop = is_scheduled(result.scenario) ? explored->stop : limits::stop;
  }
}

std::optional<Minimized> shrink(const Minimized& failing, const Scenario& start,
                                const reference::Profile& profile, const Check& check) {
  const Verdict verdict = check(start);
  if (!verdict.same_failure(failing.verdict)) {
    return {};
  }
  Minimized result = minimize(start, verdict, profile, check);
  result.executions += failing.executions;
  return result;
}

// `open` is the failing scenario with `stop any` in place of `stop`.
std::optional<Minimized> shrink_around(const Minimized& failing, const Scenario& open,
                                       std::uint32_t stop, Runner& runner,
                                       const SameRace& is_same) {
  std::vector<std::uint32_t> path;
  const Verdict nearby = check_for(is_same, runner, open, [&](auto surveyed) {
    path.assign(surveyed.begin(), surveyed.end());
    return stops_near(stop, path);
  });
  if (nearby.same_failure(failing.verdict) && nearby.stop != no_stop) {
    stop = nearby.stop;
  }
  const bool is_reached = stop <= path.size();
  const std::uint32_t offset = is_reached ? path[stop - 1] : path.empty() ? 0 : path.front();
  Visit seen;
  for (std::uint32_t other = 1; other <= path.size(); ++other) {
    (other < stop ? seen.before : seen.after) += other != stop && path[other - 1] == offset ? 1 : 0;
  }
  const StopChoice choose = [&](std::span<const std::uint32_t> visits) {
    return likely_stops(visits.first(is_reached ? visits.size() : 0), seen);
  };
  auto result = shrink(failing, open, runner.profile(), [&](const Scenario& candidate) {
    if (!is_scheduled(candidate)) {
      return Verdict{}; // It would fail by luck, if at all.
    }
    return check_for(is_same, runner, candidate, choose, offset);
  });
  if (result && result->verdict.stop != no_stop) {
    const auto place = stop_at({offset, result->verdict.stop}, path_of(result->scenario, runner));
    if (!place) {
      return {};
    }
    result->verdict.stop = *place;
  }
  return result;
}

} // namespace

std::vector<Scenario> serial_orders(const Scenario& concurrent, const reference::Profile& profile) {
  Scenario serial = concurrent;
  for (std::uint32_t index = 0; index < serial.steps.size(); ++index) {
    serial.steps[index] = {serial.steps[index].action, {}, {index, 0}};
  }
  std::vector<Scenario> orders{serial};
  for (const std::size_t stopped : stopped_steps(concurrent)) {
    Scenario later = serial;
    for (std::size_t moves = 1; moves < block_from(concurrent, stopped).size(); ++moves) {
      std::swap(later.steps[stopped + moves - 1], later.steps[stopped + moves]);
      orders.push_back(later);
    }
  }
  for (Scenario& order : orders) {
    reference::make_defined(order, profile);
  }
  std::erase_if(orders, [](const Scenario& order) { return order.steps.empty(); });
  return orders;
}

std::vector<Scenario> with_later_stops(const Scenario& scheduled) {
  std::vector<Scenario> variants;
  if (!has_stop(scheduled)) {
    return variants;
  }
  const std::vector<std::size_t> stopped = stopped_steps(scheduled);
  Scenario unstopped = scheduled;
  for (Step& step : unstopped.steps) {
    step.stop = step.likely_stop = no_stop;
  }
  const std::size_t rest = stopped.empty() ? 0 : block_from(scheduled, stopped.front()).size();
  for (std::size_t later = 1; later < rest; ++later) {
    variants.emplace_back(unstopped).steps[stopped.front() + later].stop = any_stop;
  }
  return variants;
}

Minimized minimize_race(const Scenario& failing, const Verdict& verdict, Runner& runner,
                        const SameRace& is_same) {
  Minimized result = is_preempted(failing) ? minimize_preempted(failing, verdict, runner, is_same)
                                           : Minimized{failing, verdict};
  pin(result);
  if (!is_scheduled(failing)) {
    result = shrink(result, failing, runner.profile(), [&](const Scenario& candidate) {
               return check_for(is_same, runner, candidate, every_stop_coarse_first);
             }).value_or(result);
  }
  for (std::size_t round = has_stop(failing) ? stopped_steps(result.scenario).size() : 0;
       round-- > 0;) {
    Scenario open = result.scenario;
    const std::vector<std::size_t> stopped = stopped_steps(open);
    Step& step = open.steps[stopped[std::min(round, stopped.size() - 1)]];
    const std::uint32_t stop = std::exchange(step.stop, any_stop);
    step.likely_stop = no_stop; // Shrinking orders the stops itself.
    result = shrink_around(result, open, stop, runner, is_same).value_or(result);
    pin(result);
  }
  // Several outcomes are right, so no `=>` can state the one that is wanted.
  for (Step& step : result.scenario.steps) {
    step.expected.reset();
  }
  return result;
}

} // namespace sendcheck::fuzz
