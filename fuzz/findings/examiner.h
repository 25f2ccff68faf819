// Runs a scenario and accounts for each of its departures: old, known, found already, or new.
// One that is excused does not end the comparison. The steps after it are still compared if it
// changed nothing, and otherwise the scenario is run again without it.
#pragma once

#include "fuzz/engine/schedules.h"
#include "fuzz/findings/recognizer.h"

namespace sendcheck::fuzz {

struct Examination {
  std::optional<EntryId> entry = {}; ///< The first that excused a departure.
  bool is_old = false;               ///< The baseline shares a departure.
  bool is_repeat = false;            ///< A departure is a defect that this run has found.
  bool is_fixed = false;             ///< The baseline departs where this build does not.
  std::uint64_t agreed = 0;          ///< Events, such as a method entered, that the model has too.
  std::optional<Failure> seen = {};  ///< The first departure that is none of those,
  std::optional<Failure> novel = {}; ///< and the same in a minimal scenario.

  [[nodiscard]] bool has_failed() const { return entry || is_old || is_repeat || novel; }
};

class Examiner {
public:
  explicit Examiner(Bench& bench) : bench_(bench), recognizer_(bench) {}

  [[nodiscard]] Recognizer& recognizer() { return recognizer_; }

  [[nodiscard]] const Bench& bench() const { return bench_; }

  struct Manner {
    TargetCounters counters = {}; ///< For the first run.
    StopChoice choose = every_stop_coarse_first;
    /// One of many: it may presume, and cut short a scenario in which a defect strikes at each
    /// turn.
    bool is_search = false;
    PreemptionPlan plan = {};
    std::chrono::nanoseconds least_patience = {};
    const reference::Prediction* prediction = nullptr; ///< The scenario's, if the caller has it.
  };

  Examination examine(const scenario::Scenario& whole, const Manner& manner);

  /// Runs just the baseline, on a scenario that the build under test passes.
  bool is_fixed(const scenario::Scenario& scenario);

private:
  /// Each returns the step that is in the way of comparing the rest, if there is one.
  using Obstacle = std::optional<std::size_t>;
  Obstacle compare_steps(const scenario::Scenario& scenario, const Manner& manner, Runner& runner,
                         Examination& result);
  Obstacle compare_schedules(const scenario::Scenario& scenario, const Manner& manner,
                             Examination& result);

  /// Each returns whether the failure is excused or found already, and notes it in `result`.
  bool settle(Failure failure, Examination& result);
  bool settle_race(Failure failure, Examination& result);

  Obstacle find_serial_cause(const Failure& race, bool is_minimal, Examination& result);
  std::optional<Failure> repeatable_kin(const Failure& race);
  bool baseline_shares_race(const Failure& race, const scenario::Scenario& schedules,
                            const StopChoice& choose);
  bool fails_alike_without(const Failure& failure, std::size_t step);

  Bench& bench_;
  Recognizer recognizer_;
  /// With the site of its first preemption, if it has one.
  std::set<std::pair<Departure, std::uint32_t>> old_races_;
  std::set<Departure> wild_; ///< Each has been that of a wild access in the baseline too.
};

} // namespace sendcheck::fuzz
