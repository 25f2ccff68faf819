// The runtime under test and its baseline, with the ways in which a failure is run again.
#pragma once

#include "fuzz/findings/baseline.h"
#include "fuzz/findings/form.h"
#include "fuzz/engine/isolation.h"
#include "fuzz/minimize/minimizer.h"

namespace sendcheck::fuzz {

/// Whether a departure is one that the caller is after.
using Wanted = std::function<bool(const Departure&)>;

inline bool any_departure(const Departure& /*departure*/) {
  return true;
}

class Bench {
public:
  /// `code` may be null. It and `adapter` must outlive the bench.
  Bench(Adapter& adapter, CodeMap* code, const std::optional<RuntimeChoice>& baseline);

  /// Called before each execution. It may throw, to abandon the work at hand.
  std::function<void()> before_execution = [] {};

  [[nodiscard]] const reference::Profile& profile() const { return quick_.profile(); }
  [[nodiscard]] const CodeMap* code() const { return code_; }
  /// For runs that are one of many in a search, and for those whose verdict is shown.
  Runner& quick() { return counted_quick_; }
  Runner& patient() { return counted_patient_; }
  /// Null without one.
  Runner* baseline() { return counted_baseline_ ? &*counted_baseline_ : nullptr; }

  [[nodiscard]] std::uint64_t executions() const { return executions_; }
  /// The same, with a hang counted as the runs that its wait would have allowed.
  [[nodiscard]] std::uint64_t effort() const { return effort_; }

  struct Course {
    Wanted wanted;
    Wanted is_excused = {}; ///< Such a departure may come first, if it is harmless.
    bool avoids_old = false;
    bool keeps_symptom = false;
    Enough enough = {};
  };

  /// The first departure of a serial scenario, if it is wanted.
  std::optional<Failure> try_once(const scenario::Scenario& scenario, const Course& course,
                                  Runner& runner);
  /// The failure without the earlier steps that depart too, if it can do without them. Shrinking
  /// could otherwise end at one of those.
  Failure isolate(const Failure& failure);
  /// Minimizes a serial failure, through scenarios whose departures are all wanted.
  Failure shrink(const Failure& failure, const Course& course);

private:
  class Counted final : public Runner {
  public:
    Counted(Bench& bench, Runner& runner) : bench_(bench), runner_(runner) {}
    [[nodiscard]] const reference::Profile& profile() const override { return runner_.profile(); }
    Run run_once(const scenario::Scenario& scenario, const reference::Prediction& prediction,
                 const RunOptions& options) override;

  private:
    Bench& bench_;
    Runner& runner_;
  };

  CodeMap* code_;
  Isolation quick_, patient_;
  std::optional<Baseline> baseline_;
  Counted counted_quick_{*this, quick_}, counted_patient_{*this, patient_};
  std::optional<Counted> counted_baseline_;
  std::uint64_t executions_ = 0, effort_ = 0;
};

} // namespace sendcheck::fuzz
