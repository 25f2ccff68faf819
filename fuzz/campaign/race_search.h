// Generates concurrent scenarios, and runs each under a sample of its schedules. One that passes a
// meeting place that none has passed before is kept, and mutated later.
#pragma once

#include "fuzz/findings/examiner.h"
#include "fuzz/findings/signature.h"
#include "fuzz/generate/mutator.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace sendcheck::fuzz {

struct RaceTally {
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;      ///< Stops, each of which was run or could not differ.
  std::size_t instructions = 0;     ///< The different places in the runtime where one was.
  std::uint64_t first_failure = 0;  ///< Which scenario that was, counted from 1.
  std::uint64_t preempted = 0;      ///< The scenarios whose threads were preempted,
  std::uint64_t preempted_runs = 0; ///< their schedules,
  std::size_t meeting_places = 0;   ///< and the different sites that they passed.
};

class RaceSearch {
public:
  RaceSearch(Examiner& examiner, const reference::Profile& profile, std::uint64_t seed,
             bool is_scheduled)
      : examiner_(examiner), profile_(profile), random_(seed), is_scheduled_(is_scheduled) {}

  /// A scenario with `preempt any` that an earlier run has kept. It is tried soon.
  void resume(scenario::Scenario scenario) { resumed_.push_back(std::move(scenario)); }

  /// Most scenarios keep away from the defects that are already `found`.
  Examination try_one(std::vector<Signature> found);

  [[nodiscard]] const RaceTally& tally() const { return tally_; }

  /// Told of each new scenario that is worth keeping.
  std::function<void(const scenario::Scenario&)> on_kept = [](const scenario::Scenario&) {};

private:
  /// Each gets its share of the time. A send that hits its cache is far quicker to stop at every
  /// instruction than any other step, and is where a runtime does without locks.
  enum class Way : std::uint8_t { preempt, stop_hit, stop_other };

  [[nodiscard]] Way next_way() const;
  scenario::Scenario generate(const std::vector<Signature>& found, Threads threads);
  Examination try_stopped(const std::vector<Signature>& found, bool stops_hit);
  std::vector<std::uint32_t> choose_stops(std::span<const std::uint32_t> path,
                                          std::size_t most_stops);
  Examination try_preempted(const std::vector<Signature>& found);

  Examiner& examiner_;
  const reference::Profile& profile_;
  Random random_;
  bool is_scheduled_;
  RaceTally tally_;
  std::unordered_map<std::uint32_t, std::uint32_t> stops_by_offset_;
  std::unordered_set<std::uint32_t> sites_;
  std::array<std::uint64_t, 3> costs_{}; ///< By way.
  Tries tries_;
  std::deque<scenario::Scenario> resumed_, kept_;
};

} // namespace sendcheck::fuzz
