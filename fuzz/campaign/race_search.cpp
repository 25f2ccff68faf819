#include "fuzz/campaign/race_search.h"

#include "fuzz/engine/schedules.h"
#include "fuzz/generate/mutator.h"
#include "fuzz/job/steering.h"
#include "scenario/threads.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// A send that hits its cache is this short, so it is stopped at every instruction.
constexpr std::size_t most_stops = 20;

} // namespace

Scenario RaceSearch::generate(const std::vector<Signature>& found) {
  for (;;) {
    Scenario scenario =
        fuzz::generate(random_, profile_, is_scheduled_ ? Threads::scheduled : Threads::free);
    if (!random_.one_in(8)) {
      steer(scenario, found, profile_);
    }
    const auto block = block_from(scenario, first_block(scenario));
    const auto is_other = [&](const Step& step) { return step.thread != block.front().thread; };
    if (std::ranges::any_of(block, is_other) &&
        is_scheduled_ == (explored_step(scenario) != nullptr)) {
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
  tally_.schedules += count;
  tally_.instructions = stops_by_offset_.size();
  return stops;
}

Examination RaceSearch::try_one(std::vector<Signature> found) {
  for (Signature& signature : found) {
    // A race is avoided by leaving its steps out, which would hide other races if always done.
    signature.traits = signature.needs() & (random_.one_in(2) ? ~Traits{threads} : ~Traits{0});
  }
  ++tally_.scenarios;
  Examination examination = examiner_.examine(
      generate(found),
      {.choose = [this](auto path) { return choose_stops(path); }, .is_search = true});
  if (examination.has_failed() && tally_.first_failure == 0) {
    tally_.first_failure = tally_.scenarios;
  }
  return examination;
}

} // namespace sendcheck::fuzz
