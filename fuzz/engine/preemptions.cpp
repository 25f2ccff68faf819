#include "fuzz/engine/preemptions.h"

#include "fuzz/threads/passage.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <map>
#include <unordered_set>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

struct Candidate {
  Schedule schedule;
  std::uint64_t key; ///< Alike for schedules that do the same thing in other scenarios.
  Promise promise = Promise::fair; ///< Of its last preemption.
};

// The nearest first.
std::vector<Schedule> neighbours_of(const Schedule& written, std::size_t most) {
  constexpr std::uint32_t farthest = 8;
  std::vector<Schedule> found{written};
  const auto is_new = [&](const Schedule& moved, std::size_t index) {
    const std::uint32_t place = moved[index].place, old = written[index].place;
    return place != no_stop && std::max(place, old) - std::min(place, old) <= farthest &&
           std::ranges::count(moved, moved[index]) == 1 && std::ranges::count(found, moved) == 0;
  };
  for (std::size_t next = 0; next < found.size() && found.size() <= most; ++next) {
    for (std::size_t move = 0; move < 2 * written.size(); ++move) {
      Schedule moved = found[next];
      move % 2 == 0 ? ++moved[move / 2].place : --moved[move / 2].place;
      if (is_new(moved, move / 2)) {
        found.push_back(std::move(moved));
      }
    }
  }
  return {found.begin() + 1, found.end()};
}

class Explorer {
public:
  Explorer(Runner& runner, const Scenario& scenario, const reference::Prediction& prediction,
           const PreemptionPlan& plan)
      : runner_(runner), scenario_(scenario), prediction_(prediction), plan_(plan),
        first_(first_block(scenario)), tries_(plan.tries != nullptr ? *plan.tries : own_tries_) {}

  Run run(const Schedule& schedule) {
    Run run = runner_.run_once(
        with_schedule(scenario_, schedule), prediction_,
        {.process = explores_preemptions(scenario_) ? Process::rewound : Process::usual});
    run.schedule = reached(schedule, run.path);
    ++extent_.schedules;
    if (plan_.after_run) {
      plan_.after_run(run);
    }
    return run;
  }

  /// In another build, the same places may have numbers that differ by a few.
  std::optional<Run> try_neighbours(const Schedule& written,
                                    const std::function<bool(const Run&)>& fails) {
    for (const Schedule& neighbour : neighbours_of(written, plan_.most_runs / 2)) {
      if (Run result = run(neighbour); fails(result)) {
        return result;
      }
    }
    return {};
  }

  std::optional<Run> explore(const std::function<bool(const Run&)>& fails) {
    std::vector<Candidate> level{{}};
    for (std::size_t count = 0; count <= plan_.most_preemptions && !level.empty(); ++count) {
      std::vector<Candidate> next;
      for (const Candidate& candidate : choose(std::move(level), count)) {
        Run result = run(candidate.schedule);
        if (fails(result)) {
          return result;
        }
        if (count < plan_.most_preemptions && is_new(result)) {
          extend(candidate, result, next);
        }
      }
      level = std::move(next);
    }
    return {};
  }

  [[nodiscard]] Extent extent() const { return extent_; }

private:
  void for_each_place(std::span<const std::uint32_t> path, auto visit) const {
    std::map<std::uint32_t, std::uint32_t> counts;
    for (const std::uint32_t word : path) {
      const Passage passage = Passage::of(word);
      visit(Preemption{static_cast<std::uint32_t>(first_ + passage.step), ++counts[passage.step],
                       passage.site},
            passage);
    }
  }

  [[nodiscard]] Schedule reached(const Schedule& schedule,
                                 std::span<const std::uint32_t> path) const {
    Schedule result;
    for_each_place(path, [&](const Preemption& place, const Passage&) {
      if (std::ranges::count(schedule, place) != 0) {
        result.push_back(place);
      }
    });
    return result;
  }

  // If no other thread got anywhere, the same places were passed in the same order as without it.
  bool is_new(const Run& run) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : run.path) {
      hash = mixed(hash, word);
    }
    return paths_.insert(hash).second;
  }

  // What the preempted step is up against.
  [[nodiscard]] std::uint64_t rival_of(std::uint32_t index) const {
    const auto& steps = scenario_.steps;
    for (std::size_t ahead = 1; ahead < steps.size(); ++ahead) {
      const Step& other = steps[(index + ahead) % steps.size()];
      if (other.thread != 0 && other.thread != steps[index].thread) {
        const bool is_same_class = target_of(other.action) == target_of(steps[index].action);
        return 2 * other.action.index() + (is_same_class ? 1 : 0);
      }
    }
    return 0;
  }

  void extend(const Candidate& parent, const Run& run, std::vector<Candidate>& into) const {
    bool is_past_last = parent.schedule.empty();
    for_each_place(run.path, [&](const Preemption& place, const Passage& passage) {
      const bool is_wanted =
          plan_.sites.empty() || std::ranges::count(plan_.sites, place.site) != 0;
      if (is_past_last && is_wanted && passage.promise != Promise::none) {
        Candidate& child = into.emplace_back(parent);
        child.schedule.push_back(place);
        child.promise = passage.promise;
        child.key = mixed(mixed(parent.key, place.site), rival_of(place.step));
      }
      is_past_last = is_past_last || place == parent.schedule.back();
    });
  }

  // The lowest lots are taken. The same places may fail only in this scenario, so what has been
  // tried elsewhere keeps a chance, and so do the repeats of a loop.
  [[nodiscard]] std::uint64_t lot_of(const Candidate& candidate, std::uint64_t repeats) const {
    const auto known = tries_.find(candidate.key);
    const std::uint64_t tries = known == tries_.end() ? 0 : known->second;
    const std::uint64_t odds = candidate.promise == Promise::high   ? 1
                               : candidate.promise == Promise::fair ? 16
                                                                    : 96;
    const std::uint64_t chance = mixed(mixed(candidate.key, repeats), tries_.size() + tries) >> 48;
    return chance * odds * (1 + repeats) * (tries == 0 ? 1 : 2);
  }

  // Each number of preemptions leaves some of the runs to the higher ones.
  std::vector<Candidate> choose(std::vector<Candidate> level, std::size_t count) {
    const std::size_t left = plan_.most_runs - std::min(plan_.most_runs, extent_.schedules);
    const std::size_t room = std::max(count == plan_.most_preemptions ? left : 2 * left / 3, 1UL);
    if (level.size() <= room && extent_.all_up_to + 1 >= count) {
      extent_.all_up_to = count;
    }
    extent_.is_sampled = extent_.is_sampled || level.size() > room;
    Tries repeats;
    std::vector<std::pair<std::uint64_t, std::size_t>> order;
    for (std::size_t index = 0; index < level.size(); ++index) {
      order.emplace_back(lot_of(level[index], repeats[level[index].key]++), index);
    }
    std::ranges::sort(order);
    std::vector<Candidate> chosen;
    for (const auto& [rank, index] : std::span(order).first(std::min(room, order.size()))) {
      ++tries_[level[index].key];
      chosen.push_back(std::move(level[index]));
    }
    return chosen;
  }

  Runner& runner_;
  const Scenario& scenario_;
  const reference::Prediction& prediction_;
  const PreemptionPlan& plan_;
  std::size_t first_;
  Tries own_tries_;
  Tries& tries_;
  std::unordered_set<std::uint64_t> paths_;
  Extent extent_;
};

} // namespace

Scenario with_schedule(Scenario scenario, const Schedule& schedule) {
  for (Step& step : scenario.steps) {
    step.preemptions = {};
    step.explores_preemptions = false;
  }
  for (const Preemption& preemption : schedule) {
    *std::ranges::find(scenario.steps[preemption.step].preemptions, no_stop) = preemption.place;
  }
  if (schedule.empty()) { // Its threads must still take turns.
    scenario.steps[first_block(scenario)].preemptions[0] = limits::stop;
  }
  return scenario;
}

Schedule schedule_of(const Scenario& scenario) {
  Schedule schedule;
  for (std::uint32_t index = 0; index < scenario.steps.size(); ++index) {
    for (const std::uint32_t place : scenario.steps[index].preemptions) {
      if (place != no_stop && place != limits::stop) {
        schedule.push_back({index, place});
      }
    }
  }
  return schedule;
}

Run run_preemptions(Runner& runner, const Scenario& scenario,
                    const reference::Prediction& prediction, const PreemptionPlan& plan,
                    const std::function<bool(const Run&)>& fails) {
  Explorer explorer(runner, scenario, prediction, plan);
  Run written = explorer.run(schedule_of(scenario));
  if (fails(written) || !explores_preemptions(scenario)) {
    return written;
  }
  std::optional<Run> failed = explorer.try_neighbours(schedule_of(scenario), fails);
  Run result = (failed ? failed : explorer.explore(fails)).value_or(std::move(written));
  result.extent = explorer.extent();
  return result;
}

} // namespace sendcheck::fuzz
