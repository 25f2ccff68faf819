// What the checking commands found, in the one form that exit codes and reports are made from.
#pragma once

#include "cli/results/ledger.h"
#include "fuzz/campaign/coverage.h"
#include "props/proofs/report/report.h"
#include "reference/rules/rules.h"
#include "reference/threads/history.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::cli {

/// In rising order of precedence: the worst case decides the exit code.
enum class Status { passed, undecided, failed, bad_input };

/// "passed", "undecided", "failed" or "refused".
std::string_view name_of(Status status);

struct TraceRow {
  std::string expected, actual;
  bool diverges = false; ///< It is the first in which the two differ.
};

/// A departure from the model, in the words and pictures that a report shows.
struct Exhibit {
  std::string file;
  std::string symptom;
  bool flaky;
  std::string rule;
  std::string steps_before, failing_step, steps_after;
  std::vector<TraceRow> trace;
  std::string output; ///< What the runtime printed.
  std::string dot, svg;
  std::string command = {}; ///< It shows the failure again, with the reproducer if there is one.
  std::string headline = {}, backtrace = {}, debugger_command = {};
  std::vector<reference::Moment> timeline = {};
  std::string source_name = {}, source = {}, trial = {}, trial_output = {};
};

struct RuleRow : reference::Rule {
  std::uint64_t scenarios; ///< That exercised it.
};

struct Case {
  std::string name;
  Status status;
  std::string detail = {};
  double seconds = 0;
  std::string claim = {};                           ///< Of a proof: what it shows, in one line,
  std::vector<proofs::Assumption> assumptions = {}; ///< and on what condition.
  std::optional<Exhibit> exhibit = {};
  /// Of a scenario that passes: it has an excused failure, or one that only the baseline has.
  bool is_old = false, is_fixed = false;
};

struct Suite {
  std::string name;
  std::vector<Case> cases = {};
  std::string summary = {};
  std::vector<fuzz::CoverageSample> coverage = {}; ///< Of a fuzz run.
  std::vector<RuleRow> rules = {};                 ///< Likewise.
  std::optional<Ledger> ledger = {};               ///< Of a fuzz run or a replay.

  [[nodiscard]] Status status() const;
  [[nodiscard]] std::size_t count(Status status) const;
  [[nodiscard]] double seconds() const;
  /// "3 passed, 1 failed", with whatever else occurred.
  [[nodiscard]] std::string counts() const;
};

Status worst(const std::vector<Suite>& suites);
int exit_code(Status status);

class Stopwatch {
public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

} // namespace sendcheck::cli
