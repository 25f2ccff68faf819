// The runtime under test and its baseline, with the ways in which a failure is run again.
#pragma once

#include "fuzz/engine/isolation.h"
#include "fuzz/findings/baseline.h"
#include "fuzz/findings/form.h"
#include "fuzz/minimize/minimizer.h"

namespace sendcheck::fuzz {

/// Whether a departure is one that the caller is after.
using Wanted = std::function<bool(const Departure&)>;

inline bool any_departure(const Departure& /*departure*/) {
  return true;
}

/// The library under test, and the one that it is compared with.
struct Builds {
  RuntimeChoice own, baseline;
};

class Bench {
public:
  /// `code` may be null. It and `adapter` must outlive the bench.
  Bench(Adapter& adapter, CodeMap* code, const std::optional<Builds>& builds);

  /// Called after each execution. It may throw, to abandon the work at hand.
  std::function<void()> on_execution = [] {};

  [[nodiscard]] const reference::Profile& profile() const { return quick_.profile(); }
  [[nodiscard]] const CodeMap* code() const { return code_; }
  /// For runs that are one of many in a search, and for those whose verdict is shown.
  Runner& quick() { return quick_; }
  Runner& patient() { return patient_; }
  /// Null without one.
  Runner* baseline() { return baseline_ ? &*baseline_ : nullptr; }
  /// Whether a failure that the baseline seemed not to share is a wild access that it has too. What
  /// that does depends on the process, so both builds are tried in several new ones of one program.
  bool is_wild_in_baseline(const Failure& minimal);

  [[nodiscard]] std::uint64_t executions() const { return executions_; }
  /// The same, with a hang counted as the runs that its wait would have allowed.
  [[nodiscard]] std::uint64_t effort() const { return effort_; }

  /// The time that they took, reckoned in rewound runs so that a seed still fixes a search.
  [[nodiscard]] std::uint64_t cost() const { return cost_; }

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
  bool fails_alike(const scenario::Scenario& scenario, const Departure& model) {
    const Wanted is_alike = [&](const Departure& other) { return are_akin(other, model); };
    return try_once(scenario, {is_alike, any_departure}, quick()).has_value();
  }
  /// The failure without the earlier steps that depart too, if it can do without them. Shrinking
  /// could otherwise end at one of those.
  Failure isolate(const Failure& failure);
  /// Minimizes a failure of one thread or several, through scenarios whose departures are all
  /// wanted.
  Failure shrink(const Failure& failure, const Course& course);
  /// Whether the last such failure came again, so that there was anything to try.
  [[nodiscard]] bool was_shrunk() const { return was_shrunk_; }

private:
  CodeMap* code_;
  Isolation quick_, patient_;
  std::optional<Builds> builds_;
  std::optional<Baseline> baseline_;
  std::uint64_t executions_ = 0, effort_ = 0, cost_ = 0;
  bool was_shrunk_ = false;
};

} // namespace sendcheck::fuzz
