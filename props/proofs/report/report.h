// The outcome of one proof.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::proofs {

enum class Verdict { proved, refuted, undecided };

struct Obligation {
  std::string claim;
  bool proved = false;
  std::string obstacle = {}; ///< Why it was not proved.
};

struct Assumption {
  std::string claim;
  std::string discharged_by;
};

struct LoopInvariant {
  std::string location;
  std::vector<std::string> registers; ///< What the names in `facts` stand for.
  std::vector<std::string> facts;
  std::string rank = {};
};

struct Counterexample {
  std::uint64_t count = 0;
  std::string list = {};
  std::string key = {};
  std::string expected = {};
  std::string actual = {}; ///< What the real code did, in the emulator.
};

struct Report {
  std::string subject;
  Verdict verdict = Verdict::undecided;
  std::string summary = {}; ///< One line.
  double seconds = 0;
  std::vector<std::string> contract = {}; ///< Of a search: its flags, and where they came from.
  std::vector<std::string> hints = {};
  std::vector<Obligation> obligations = {};
  std::vector<Assumption> assumptions = {};
  std::vector<std::string> entries = {}; ///< If the subject is more than one function.
  std::string legend = {};               ///< Of the names in the invariants.
  std::vector<LoopInvariant> invariants = {};
  std::optional<Counterexample> counterexample = {};
  std::vector<std::string> queries = {}; ///< SMT-LIB scripts, if they were asked for.

  /// Proved, with `theorem` as the summary, if there are obligations and every one is.
  void conclude(std::string theorem);
};

/// Gives the report that `judge` fills in. If that throws Undecided, so is the verdict.
Report timed_report(std::string subject, const std::function<void(Report&)>& judge);

/// What every proof from machine code rests on.
Assumption lifter_assumption();

/// Plain text for a terminal.
std::string render(const Report& report);

} // namespace sendcheck::proofs
