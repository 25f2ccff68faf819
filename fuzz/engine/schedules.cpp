#include "fuzz/engine/schedules.h"

#include "fuzz/engine/stop_cover.h"
#include "scenario/packing.h"
#include "scenario/threads.h"
#include "support/sanitizer.h"

#include <bit>
#include <map>
#include <numeric>
#include <set>
#include <unordered_set>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

static std::vector<std::uint32_t> likely_first(std::vector<std::uint32_t> stops,
                                               const Scenario& scenario) {
  if (const Step* step = explored_step(scenario); step != nullptr && step->likely_stop != no_stop) {
    const auto distance = [likely = step->likely_stop](std::uint32_t stop) {
      return std::min(std::max(stop, likely) - std::min(stop, likely), farthest_drift);
    };
    std::multimap<std::uint32_t, std::uint32_t> by_distance; // Equal keys keep their order.
    for (const std::uint32_t stop : stops) {
      by_distance.emplace(distance(stop), stop);
    }
    std::ranges::transform(by_distance, stops.begin(), [](auto entry) { return entry.second; });
  }
  return stops;
}

std::vector<std::uint32_t> every_stop(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops(path.size());
  std::iota(stops.begin(), stops.end(), 1);
  return stops;
}

std::vector<std::uint32_t> every_stop_coarse_first(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops = every_stop(path);
  std::ranges::sort(stops, {},
                    [](std::uint32_t stop) { return std::pair(-std::countr_zero(stop), stop); });
  return stops;
}

std::vector<std::uint32_t> each_instruction_once(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> first_runs = every_stop(path);
  std::unordered_set<std::uint32_t> seen;
  std::erase_if(first_runs,
                [&](std::uint32_t stop) { return !seen.insert(path[stop - 1]).second; });
  std::vector<std::uint32_t> stops = every_stop_coarse_first(first_runs);
  for (std::uint32_t& stop : stops) {
    stop = first_runs[stop - 1];
  }
  return stops;
}

std::vector<std::uint32_t> every_instruction_first(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops = each_instruction_once(path);
  const std::unordered_set<std::uint32_t> taken(stops.begin(), stops.end());
  std::ranges::copy_if(every_stop_coarse_first(path), std::back_inserter(stops),
                       [&](std::uint32_t stop) { return !taken.contains(stop); });
  return stops;
}

Scenario with_any_stop(Scenario scenario) {
  for (Step& step : scenario.steps) {
    step.explores_preemptions = step.is_preempted();
    std::ranges::replace(step.preemptions, limits::stop, no_stop);
  }
  if (has_stop(scenario) && explored_step(scenario) == nullptr) {
    Step& last = *std::find_if(scenario.steps.rbegin(), scenario.steps.rend(),
                               [](const Step& step) { return step.stop != no_stop; });
    last.likely_stop = std::exchange(last.stop, any_stop);
  }
  return scenario;
}

Scenario as_it_failed(Scenario scenario, const Verdict& verdict) {
  if (Step* explored = explored_step(scenario); explored != nullptr && verdict.stop != no_stop) {
    explored->stop = verdict.stop;
  }
  return explores_preemptions(scenario) ? with_schedule(std::move(scenario), verdict.schedule)
                                        : scenario;
}

std::string history_of(const Run& run) {
  Packer packer;
  for (const auto& [kind, self, selector, resolving, imp, time, step, detail] : run.trace) {
    packer(kind, self.kind, self.of, selector, resolving, imp, time, step, detail);
  }
  return packer(run.ending).bytes();
}

Run run_schedules(Runner& runner, const Scenario& scenario, const reference::Prediction& prediction,
                  const Exploration& exploration) {
  constexpr int free_runs = 8;
  std::set<std::string> lawful; // Many schedules give one history.
  const auto fails = [&](const Run& run) {
    const auto [history, is_new] = lawful.insert(history_of(run));
    const Verdict verdict = is_new ? judge(scenario, runner.profile(), prediction, run) : Verdict{};
    if (verdict.failed()) {
      lawful.erase(history);
    }
    return verdict.failed() && !(exploration.overlook && exploration.overlook(verdict));
  };
  const bool explores = explores_preemptions(scenario) || explored_step(scenario) != nullptr;
  if (explores && !exploration.only && !sanitizer::is_present()) {
    const Scenario plain = explores_preemptions(scenario) ? with_schedule(scenario, {}) : scenario;
    if (Run run = runner.run_once(plain, prediction,
                                  {.waypoint = {{0, UINT32_MAX}}, .process = Process::fork});
        fails(run)) {
      return run;
    }
  }
  if (is_preempted(scenario) && !sanitizer::watches_threads()) {
    return run_preemptions(runner, scenario, prediction, exploration.plan, fails);
  }
  const Process process = explores ? Process::rewound : Process::usual;
  const auto never_reached =
      exploration.only ? std::optional(Waypoint{*exploration.only, UINT32_MAX}) : std::nullopt;
  Run first = runner.run_once(scenario, prediction,
                              {.waypoint = never_reached,
                               .process = process,
                               .notes_accesses = explores && !exploration.only});
  if (fails(first)) {
    return first;
  }
  const bool is_free = !is_scheduled(scenario) || sanitizer::watches_threads();
  for (int count = 1; count < free_runs && is_concurrent(scenario) && is_free; ++count) {
    if (Run run = runner.run_once(scenario, prediction, {}); fails(run)) {
      return run;
    }
  }
  StopCover cover(first);
  Extent extent{.schedules = explores && !first.path.empty() ? 1U : 0U, .stops = first.path.size()};
  for (const std::uint32_t wanted : likely_first(exploration.choose(first.path), scenario)) {
    while (const std::optional<StopCover::Next> next = cover.next_for(wanted)) {
      const auto before = std::span(first.path).first(next->stop);
      const auto visit = static_cast<std::uint32_t>(std::ranges::count(before, before.back()));
      Run run = runner.run_once(scenario, prediction,
                                {.waypoint = {{before.back(), visit}},
                                 .process = process,
                                 .notes_accesses = next->notes_accesses});
      run.stop = next->stop;
      ++extent.schedules;
      if (fails(run)) {
        return run;
      }
      cover.note(*next, run);
    }
  }
  first.extent = extent;
  return first;
}

Run run_scenario(Runner& runner, const Scenario& scenario, const reference::Prediction& prediction,
                 const TargetCounters& counters) {
  return is_concurrent(scenario)
             ? run_schedules(runner, scenario, prediction, {every_stop_coarse_first})
             : runner.run_once(scenario, prediction, {counters});
}

Verdict check_schedules(Runner& runner, const Scenario& scenario, const Exploration& exploration) {
  Verdict failure;
  const Overlook note = [&](const Verdict& verdict) {
    if (!exploration.overlook || !exploration.overlook(verdict)) {
      failure = verdict;
    }
    return !failure.failed();
  };
  run_schedules(runner, scenario, reference::predict(scenario, runner.profile()),
                {exploration.choose, exploration.only, note, exploration.plan});
  return failure;
}

} // namespace sendcheck::fuzz
