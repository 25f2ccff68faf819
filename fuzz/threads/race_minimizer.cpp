// Dropping a step renumbers the instructions of the others. So a stop is held to its place in the
// runtime's code, and each candidate is stopped wherever it passes that place.
#include "fuzz/threads/race_minimizer.h"

#include "fuzz/threads/schedules.h"
#include "scenario/limits.h"
#include "scenario/threads.h"

#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

std::vector<std::uint32_t> visits_of(std::uint32_t offset, std::span<const std::uint32_t> path) {
  constexpr std::ptrdiff_t kept_at_each_end = 8;
  std::vector<std::uint32_t> stops = every_stop(path);
  std::erase_if(stops, [&](std::uint32_t stop) { return path[stop - 1] != offset; });
  if (std::ssize(stops) > 2 * kept_at_each_end) {
    stops.erase(stops.begin() + kept_at_each_end, stops.end() - kept_at_each_end);
  }
  return stops;
}

std::vector<std::size_t> stopped_steps(const Scenario& scenario) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    if (scenario.steps[index].stop != no_stop) {
      indices.push_back(index);
    }
  }
  return indices;
}

void pin(Minimized& result) {
  if (Step* explored = explored_step(result.scenario)) {
    // A failure that needs no stop there still needs its threads to take turns.
    explored->stop = result.verdict.stop != no_stop ? result.verdict.stop : limits::stop;
  }
}

void shrink(Minimized& result, const Scenario& start, const reference::Profile& profile,
            const Check& check) {
  const Verdict verdict = check(start);
  if (verdict.same_failure(result.verdict)) {
    const std::size_t earlier = result.executions;
    result = minimize(start, verdict, profile, check);
    result.executions += earlier;
    pin(result);
  }
}

} // namespace

std::optional<Scenario> without_threads(const Scenario& failing, Isolation& isolation) {
  Scenario serial = failing;
  for (Step& step : serial.steps) {
    step = {step.action};
  }
  std::vector<Scenario> orders{serial};
  for (const std::size_t stopped : stopped_steps(failing)) {
    Scenario later = serial;
    for (std::size_t moves = 1; moves < block_from(failing, stopped).size(); ++moves) {
      std::swap(later.steps[stopped + moves - 1], later.steps[stopped + moves]);
      orders.push_back(later);
    }
  }
  for (Scenario& order : orders) {
    reference::make_defined(order, isolation.profile());
    if (!order.steps.empty() && isolation.check(order).failed()) {
      return std::move(order);
    }
  }
  return {};
}

Minimized minimize_race(const Scenario& failing, const Verdict& verdict, Isolation& isolation,
                        const std::function<void()>& executed) {
  const reference::Profile& profile = isolation.profile();
  Minimized result{failing, verdict};
  pin(result);
  if (!is_scheduled(failing)) {
    shrink(result, failing, profile, [&](const Scenario& candidate) {
      executed();
      return isolation.check(candidate);
    });
  }
  for (std::size_t round = stopped_steps(result.scenario).size(); round-- > 0;) {
    Scenario open = result.scenario;
    const std::vector<std::size_t> stopped = stopped_steps(open);
    Step& step = open.steps[stopped[std::min(round, stopped.size() - 1)]];
    const std::uint32_t stop = std::exchange(step.stop, any_stop);
    const Run survey = isolation.run_once(open, reference::predict(open, profile));
    const std::uint32_t offset = stop <= survey.path.size() ? survey.path[stop - 1] : ~0U;
    shrink(result, open, profile, [&](const Scenario& candidate) {
      if (!is_scheduled(candidate)) {
        return Verdict{}; // It would fail by luck, if at all.
      }
      executed();
      const Run run = run_schedules(isolation, candidate, reference::predict(candidate, profile),
                                    [&](auto path) { return visits_of(offset, path); });
      return judge_threads(candidate, profile, run);
    });
  }
  // Several outcomes are right, so no `=>` can state the one that is wanted.
  for (Step& step : result.scenario.steps) {
    step.expected.reset();
  }
  return result;
}

} // namespace sendcheck::fuzz
