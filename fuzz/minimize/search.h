// The best scenario so far, and the one way to replace it.
#pragma once

#include "fuzz/minimize/cost.h"
#include "fuzz/minimize/minimizer.h"

#include <unordered_map>

namespace sendcheck::fuzz::shrink {

/// A canonical scenario with no undefined step, and its own verdict.
struct Specimen {
  scenario::Scenario scenario;
  Verdict verdict;
  Cost cost;
};

class Search {
public:
  /// `verdict` is the failure of `failing`. The other three must outlive the search.
  Search(const scenario::Scenario& failing, const Verdict& verdict,
         const reference::Profile& profile, const Check& check, const Goal& goal);

  /// Moves to the repaired candidate if it fails in the same way, whatever it costs.
  bool start_from(scenario::Scenario candidate);

  /// Moves to the repaired candidate if it costs less and fails in the same way.
  bool attempt(scenario::Scenario candidate);

  void return_to(Specimen earlier) { best_ = std::move(earlier); }

  /// These references see every later move.
  [[nodiscard]] const Specimen& best() const { return best_; }
  [[nodiscard]] const scenario::Scenario& scenario() const { return best_.scenario; }

  [[nodiscard]] const reference::Profile& profile() const { return profile_; }
  /// The caller has had enough, so every further attempt is refused.
  [[nodiscard]] bool is_over() const { return is_over_; }
  [[nodiscard]] std::size_t executions() const { return executions_; }

private:
  bool move_if_failing(scenario::Scenario candidate, Cost cost);
  const Verdict& verdict_of(const scenario::Scenario& candidate, const std::string& text);

  Verdict original_;
  const reference::Profile& profile_;
  const Check& check_;
  const Goal& goal_;
  bool is_over_ = false;
  std::unordered_map<std::string, Verdict> verdicts_by_text_;
  std::size_t executions_ = 0;
  Specimen best_;
};

} // namespace sendcheck::fuzz::shrink
