#include "fuzz/campaign/race_search.h"

#include "fuzz/engine/schedules.h"
#include "fuzz/job/steering.h"
#include "fuzz/threads/passage.h"
#include "scenario/threads.h"
#include "support/sanitizer.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// A send that hits its cache is this short, so it is stopped at every instruction.
constexpr std::size_t most_stops = 20;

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

// Half are the instructions that have been tried least, and half are any.
std::vector<std::uint32_t> RaceSearch::choose_stops(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops = every_stop(path);
  const auto tries = [&](std::uint32_t stop) {
    const auto known = stops_by_offset_.find(path[stop - 1]);
    return known != stops_by_offset_.end() ? known->second : 0;
  };
  for (std::size_t index = stops.size(); index > 1; --index) {
    std::swap(stops[index - 1], stops[random_.below(index)]);
  }
  const std::size_t count = std::min(stops.size(), most_stops);
  for (auto next = stops.begin(); next != stops.begin() + static_cast<std::ptrdiff_t>(count);
       ++next) {
    if ((next - stops.begin()) % 2 == 0) {
      std::iter_swap(next, std::ranges::min_element(next, stops.end(), {}, tries));
    }
    ++stops_by_offset_[path[*next - 1]];
  }
  stops.resize(count);
  // In runs. A stop is reached by a trap for each earlier visit of its instruction.
  constexpr std::size_t traps_per_run = 100;
  effort_on_stops_ += count + 2 * path.size() / traps_per_run;
  tally_.schedules += count;
  tally_.instructions = stops_by_offset_.size();
  return stops;
}

Examination RaceSearch::try_preempted(const std::vector<Signature>& found) {
  constexpr std::size_t most_runs = 48, most_tries_kept = 1 << 22;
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

Examination RaceSearch::try_one(std::vector<Signature> found) {
  for (Signature& signature : found) {
    // A race is avoided by leaving its steps out, which would hide other races if always done.
    signature.traits = signature.needs() & (random_.one_in(2) ? ~Traits{threads} : ~Traits{0});
  }
  ++tally_.scenarios;
  // Each kind gets half of the effort. Instructions are for lock-free code, and cost far more.
  const bool stops =
      can_single_step && !sanitizer::is_present() && effort_on_stops_ <= tally_.preempted_runs;
  effort_on_stops_ += stops ? 1 : 0;
  Examination examination =
      is_scheduled_ && !stops
          ? try_preempted(found)
          : examiner_.examine(
                generate(found, is_scheduled_ ? Threads::scheduled : Threads::free),
                {.choose = [this](auto path) { return choose_stops(path); }, .is_search = true});
  if (examination.has_failed() && tally_.first_failure == 0) {
    tally_.first_failure = tally_.scenarios;
  }
  return examination;
}

} // namespace sendcheck::fuzz
