// Turns a failing scenario into a finding, unless a known entry or the baseline excuses it.
#pragma once

#include "fuzz/findings/examiner.h"
#include "fuzz/findings/finding.h"
#include "fuzz/known/known.h"

namespace sendcheck::fuzz {

/// What is under test, and what it may get wrong without failing the run.
struct Subject {
  RuntimeChoice runtime;
  std::optional<RuntimeChoice> baseline = {};
  std::vector<std::filesystem::path> known = {};

  /// `baseline` may be empty. Throws InputError.
  static Subject parse(std::string_view runtime, std::string_view baseline,
                       std::vector<std::filesystem::path> known);
};

struct Triaged {
  Examination examination;
  std::optional<Finding> finding = {};
};

class Triage {
public:
  /// Loads the libraries, and runs the known entries. Throws InputError and EnvironmentError.
  explicit Triage(Subject subject);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const reference::Profile& profile() const { return adapter_->profile(); }
  [[nodiscard]] const std::vector<KnownEntry>& known() const { return known_; }
  [[nodiscard]] std::chrono::nanoseconds time_to_load() const { return time_to_load_; }
  Bench& bench() { return bench_; }
  Examiner& examiner() { return examiner_; }

  Triaged examine(const scenario::Scenario& scenario);
  /// The same for a scenario that has been seen to fail, whose stop may since have moved.
  Triaged examine_again(const scenario::Scenario& failed);
  /// For an examination that the caller has made.
  Triaged conclude(Examination examination);
  /// A job's finding. Nothing if it does not fail here as its record says.
  std::optional<Finding> take_over(const scenario::Scenario& minimal, const Record& record);

  /// Completes the record. Marks the finding as flaky unless it fails in each of several newly
  /// started programs, which unlike forks get new addresses.
  void confirm(Finding& finding);

private:
  std::optional<Failure> rerun(Finding& finding);
  std::optional<Failure> try_sanitized(const scenario::Scenario& scenario);
  Triaged examine_sanitized(const Failure& failure);
  [[nodiscard]] bool fails_in_new_process(const scenario::Scenario& scenario) const;

  Subject subject_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  std::unique_ptr<Adapter> adapter_;
  std::unique_ptr<CodeMap> code_;
  Bench bench_;
  std::chrono::nanoseconds time_to_load_;
  Examiner examiner_;
  std::string sanitizer_output_;
  std::vector<KnownEntry> known_;
};

} // namespace sendcheck::fuzz
