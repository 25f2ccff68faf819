// Generates concurrent scenarios, and runs each under a sample of its schedules.
#pragma once

#include "fuzz/findings/examiner.h"
#include "fuzz/findings/signature.h"
#include "fuzz/generate/random.h"

#include <unordered_map>

namespace sendcheck::fuzz {

struct RaceTally {
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;     ///< Runs with a thread stopped at a chosen instruction.
  std::size_t instructions = 0;    ///< The different places in the runtime where one was.
  std::uint64_t first_failure = 0; ///< Which scenario that was, counted from 1.
};

class RaceSearch {
public:
  RaceSearch(Examiner& examiner, const reference::Profile& profile, std::uint64_t seed,
             bool is_scheduled)
      : examiner_(examiner), profile_(profile), random_(seed), is_scheduled_(is_scheduled) {}

  /// Most scenarios keep away from the defects that are already `found`.
  Examination try_one(std::vector<Signature> found);

  [[nodiscard]] const RaceTally& tally() const { return tally_; }

private:
  scenario::Scenario generate(const std::vector<Signature>& found);
  std::vector<std::uint32_t> choose_stops(std::span<const std::uint32_t> path);

  Examiner& examiner_;
  const reference::Profile& profile_;
  Random random_;
  bool is_scheduled_;
  RaceTally tally_;
  std::unordered_map<std::uint32_t, std::uint32_t> stops_by_offset_;
};

} // namespace sendcheck::fuzz
