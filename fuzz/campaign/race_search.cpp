#include "fuzz/campaign/race_search.h"

#include "fuzz/engine/schedules.h"
#include "fuzz/job/steering.h"
#include "fuzz/threads/passage.h"
#include "scenario/threads.h"
#include "support/sanitizer.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

bool stops_a_cache_hit(const Scenario& scenario) {
  const auto* stopped = std::get_if<Send>(&explored_step(scenario)->action);
  const auto is_same = [&](const Step& step) {
    const auto* send = std::get_if<Send>(&step.action);
    return send != nullptr && send->target == stopped->target && send->method == stopped->method;
  };
  return stopped != nullptr &&
         std::ranges::any_of(std::span(scenario.steps).first(first_block(scenario)), is_same);
}

} // namespace

Scenario RaceSearch::generate(const std::vector<Signature>& found, Threads threads) {
  for (;;) {
    const bool mutates = threads == Threads::preempted && !kept_.empty() && random_.one_in(2);
    Scenario scenario =
        mutates ? kept_[random_.below(kept_.size())] : fuzz::generate(random_, profile_, threads);
    if (mutates) {
      mutate_block(scenario, random_, profile_);
    }
    if (!random_.one_in(8)) {
      steer(scenario, found, profile_);
    }
    const auto block = block_from(scenario, first_block(scenario));
    const auto is_other = [&](const Step& step) { return step.thread != block.front().thread; };
    if (std::ranges::any_of(block, is_other) &&
        (threads == Threads::scheduled) == (explored_step(scenario) != nullptr) &&
        (threads == Threads::preempted) == explores_preemptions(scenario)) {
      return scenario;
    }
  }
}

// Learning the path has cost more than most stops will, so few are left out: the later rounds of
// loops, and then the instructions that have been tried most.
std::vector<std::uint32_t> RaceSearch::choose_stops(std::span<const std::uint32_t> path,
                                                    std::size_t most_stops) {
  constexpr std::uint32_t rounds_of_a_loop = 8;
  std::vector<std::uint32_t> stops = every_stop(path);
  random_.shuffle(std::span(stops));
  std::unordered_map<std::uint32_t, std::uint32_t> rounds;
  std::erase_if(stops,
                [&](std::uint32_t stop) { return ++rounds[path[stop - 1]] > rounds_of_a_loop; });
  const auto tries = [&](std::uint32_t stop) {
    const auto known = stops_by_offset_.find(path[stop - 1]);
    return known != stops_by_offset_.end() ? known->second : 0;
  };
  std::ranges::sort(stops, {}, tries);
  stops.resize(std::min(stops.size(), most_stops));
  for (const std::uint32_t stop : stops) {
    ++stops_by_offset_[path[stop - 1]];
  }
  tally_.schedules += stops.size();
  tally_.instructions = stops_by_offset_.size();
  return stops;
}

Examination RaceSearch::try_preempted(const std::vector<Signature>& found) {
  constexpr std::size_t most_tries_kept = 1 << 22;
  const std::size_t most_runs = random_.one_in(8) ? 256 : 48;
  const bool is_resumed = !resumed_.empty();
  const Scenario scenario = is_resumed ? resumed_.front() : generate(found, Threads::preempted);
  if (is_resumed) {
    resumed_.pop_front();
  }
  if (tries_.size() > most_tries_kept) {
    tries_.clear();
  }
  const auto note_run = [&](const Run& run) {
    ++tally_.preempted_runs;
    for (const std::uint32_t word : run.path) {
      sites_.insert(Passage::of(word).site);
    }
  };
  const Examination examination = examiner_.examine(
      scenario, {.is_search = true,
                 .plan = {.most_runs = most_runs, .tries = &tries_, .after_run = note_run}});
  ++tally_.preempted;
  if (std::exchange(tally_.meeting_places, sites_.size()) < sites_.size() &&
      !examination.has_failed()) {
    kept_.push_back(scenario);
    if (!is_resumed) {
      on_kept(scenario);
    }
  }
  return examination;
}

Examination RaceSearch::try_stopped(const std::vector<Signature>& found, bool stops_hit) {
  constexpr int most_tries = 200; // Steering may have ruled that kind out.
  Scenario scenario = generate(found, Threads::scheduled);
  for (int tries = 0; tries < most_tries && stops_a_cache_hit(scenario) != stops_hit; ++tries) {
    scenario = generate(found, Threads::scheduled);
  }
  // A second stop is single-stepped to in every run.
  const auto stopped =
      std::ranges::count_if(scenario.steps, [](const Step& step) { return step.stop != no_stop; });
  const std::size_t most_stops = stopped > 1 ? 20 : 2000;
  return examiner_.examine(
      scenario,
      {.choose = [&](auto path) { return choose_stops(path, most_stops); }, .is_search = true});
}

RaceSearch::Way RaceSearch::next_way() const {
  if (!can_single_step || sanitizer::is_present()) {
    return Way::preempt;
  }
  constexpr std::array<std::uint64_t, 3> shares{4, 2, 3};
  std::array<std::uint64_t, 3> had{};
  std::ranges::transform(costs_, shares, had.begin(), std::divides());
  return static_cast<Way>(std::ranges::min_element(had) - had.begin());
}

Examination RaceSearch::try_one(std::vector<Signature> found) {
  for (Signature& signature : found) {
    // A race is avoided by leaving its steps out, which would hide other races if always done.
    signature.traits = signature.needs() & (random_.one_in(2) ? ~Traits{threads} : ~Traits{0});
  }
  ++tally_.scenarios;
  const Way way = next_way();
  const std::uint64_t cost_before = examiner_.bench().cost();
  Examination examination =
      !is_scheduled_        ? examiner_.examine(generate(found, Threads::free), {.is_search = true})
      : way == Way::preempt ? try_preempted(found)
                            : try_stopped(found, way == Way::stop_hit);
  costs_[index_of(way)] += examiner_.bench().cost() - cost_before;
  if (examination.has_failed() && tally_.first_failure == 0) {
    tally_.first_failure = tally_.scenarios;
  }
  return examination;
}

} // namespace sendcheck::fuzz
