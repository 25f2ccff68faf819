// Turns a failing scenario into a finding: confirmed in a new process, minimized and named.
#pragma once

#include "fuzz/findings/signature.h"
#include "fuzz/isolation.h"
#include "fuzz/minimize/minimizer.h"
#include "fuzz/runtime_choice.h"

namespace sendcheck::fuzz {

struct Finding {
  Signature signature;
  scenario::Scenario minimal;
  Verdict verdict;
  bool flaky = false;      ///< It did not fail again in every new process.
  std::string output = {}; ///< What the runtime or a sanitizer printed.
  std::size_t executions = 0;
};

class Triage {
public:
  explicit Triage(RuntimeChoice runtime);

  [[nodiscard]] const reference::Profile& profile() const { return adapter_->profile(); }

  /// For runs whose verdict is shown to the user.
  [[nodiscard]] Isolation& isolation() { return patient_; }

  /// For runs that are one of many in a search.
  [[nodiscard]] Isolation& quick_isolation() { return quick_; }

  /// Marks the finding as flaky unless it fails in each of several newly started programs, which
  /// unlike forks get new addresses.
  void confirm(Finding& finding) const;

  /// Nothing if the scenario does not fail. `executed` is called after each execution.
  std::optional<Finding> examine(const scenario::Scenario& scenario,
                                 const std::function<void()>& executed);
  /// The same for a scenario that has been seen to fail, whose stop may since have moved.
  std::optional<Finding> examine_again(const scenario::Scenario& failed,
                                       const std::function<void()>& executed);

private:
  std::optional<Finding> examine_race(const scenario::Scenario& scenario, const Verdict& verdict,
                                      const std::function<void()>& executed);
  Finding rerun(Minimized minimized, bool needs_sanitizer);
  Verdict check_sanitized(const scenario::Scenario& scenario);
  [[nodiscard]] bool fails_in_new_process(const scenario::Scenario& scenario) const;

  RuntimeChoice runtime_;
  std::unique_ptr<Adapter> adapter_;
  Isolation quick_, patient_;
  std::string sanitizer_output_;
};

} // namespace sendcheck::fuzz
