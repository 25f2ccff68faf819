#include "props/proofs/search/judge.h"

#include "props/proofs/check/lemmas.h"
#include "props/proofs/guess/inference.h"
#include "props/proofs/refute/replay.h"
#include "props/proofs/report/contract_text.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/samples.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

/// Of processor time, which a busy machine does not use up.
constexpr double seconds_to_infer = 20, seconds_to_check = 8;
/// Enough to scan past where a 16-bit index wraps.
constexpr std::size_t long_run = 3'000'000, most_long_runs = 6;
constexpr std::size_t most_disagreements = 20;

class Refuter {
public:
  Refuter(const Code& code, const Search& search, Report& report)
      : code_(code), search_(search), report_(report) {}

  bool try_inputs(const std::vector<SearchInput>& inputs, bool may_run_long) {
    return std::ranges::any_of(
        inputs, [&](const SearchInput& input) { return try_input(input, may_run_long); });
  }

  std::optional<std::string> obstacle; ///< What some run was stuck at.
  std::optional<std::string> doubt;    ///< Why no proof should be believed.
  bool has_met_unspecified = false;

private:
  bool try_input(const SearchInput& input, bool may_run_long) {
    using enum RunOutcome::Ending;
    std::size_t limit = 0;
    RunOutcome outcome = run_lifted(search_.program, search_.contract, input);
    if (outcome.ending == unfinished && may_run_long && input.count < long_run &&
        long_runs_++ < most_long_runs) {
      outcome = run_lifted(search_.program, search_.contract, input, {}, limit = long_run);
    }
    has_met_unspecified |= outcome.ending == unspecified;
    if (outcome.ending == stuck && !obstacle) {
      obstacle = search_.program.nodes[outcome.value].why_stuck();
    }
    if (!outcome.breaks(search_.contract, input) || disagreements_ == most_disagreements) {
      return false;
    }
    report_.counterexample = refute_with(code_, search_, input, limit);
    if (!report_.counterexample) {
      ++disagreements_;
      doubt = "a run of the lifted code went wrong, but the emulator did not confirm it";
      return false;
    }
    const Counterexample& example = *report_.counterexample;
    report_.verdict = Verdict::refuted;
    report_.summary = fmt::format(
        "it breaks the contract below: on a list of length {}, expected {}; the real code: {}",
        example.count, example.expected, example.actual);
    return true;
  }

  const Code& code_;
  const Search& search_;
  Report& report_;
  std::size_t long_runs_ = 0, disagreements_ = 0;
};

std::vector<Obligation> obligations_of(const Judgement& judgement, const Contract& contract) {
  const std::vector<std::pair<std::vector<Claim>, std::string>> claims = {
      {{Claim::modelled},
       "every instruction that can run is understood, and writes nothing outside the function's "
       "frame"},
      {{Claim::finds, Claim::absent}, "the result is " + result_in_words(contract)},
      {{Claim::in_bounds}, "every read is inside the list, or of a count or key that was passed"},
      {{Claim::restores}, "callee-saved registers and the stack pointer are restored"},
      {{Claim::roles, Claim::facts}, "every invariant holds whenever it is reached"},
      {{Claim::terminates}, "every loop ends"}};
  std::vector<Obligation> obligations;
  for (const auto& [parts, text] : claims) {
    const auto failure = std::ranges::find_first_of(judgement.failures, parts, {}, &Failure::claim);
    obligations.push_back({text, failure == judgement.failures.end(),
                           failure == judgement.failures.end() ? "" : failure->obstacle});
  }
  return obligations;
}

} // namespace

void judge_search(const Code& code, const Search& search, QueryLog* log, Report& report) {
  Refuter refuter(code, search, report);
  const std::vector<SearchInput> inputs = sample_inputs(search.program, search.contract);
  if (refuter.try_inputs(inputs, false)) {
    return;
  }
  if (refuter.obstacle) {
    throw Undecided(*refuter.obstacle);
  }
  const auto refutes = [&](const Failure& failure) {
    return refuter.try_inputs(inputs_towards(failure, search.contract),
                              failure.claim != Claim::facts);
  };
  Solver guessing;
  guessing.stop_after(seconds_to_infer);
  Inference inference = infer_certificate(search, inputs, guessing, refutes);
  if (report.counterexample) {
    return;
  }

  // The verdict rests on this check alone, with a solver of its own.
  Solver checking(log);
  checking.stop_after(seconds_to_check);
  const Judgement judgement = check_certificate(search, inference.certificate, checking);
  if (std::ranges::any_of(judgement.failures, refutes)) {
    return;
  }
  report.obligations = obligations_of(judgement, search.contract);
  std::ranges::move(prove_lemmas(search, log), std::back_inserter(report.obligations));
  report.invariants = std::move(inference.descriptions);
  report.legend = "inferred; of n entries, L are below the key and U are not above it";
  report.conclude(theorem_of(search.contract));
  if (report.verdict == Verdict::proved &&
      (refuter.doubt || refuter.obstacle || !judgement.failures.empty())) {
    throw Undecided("every obligation holds, yet " +
                    refuter.doubt.value_or("a run met an instruction that is not understood"));
  }
  if (report.verdict != Verdict::proved && refuter.has_met_unspecified) {
    report.hints.emplace_back("It reads a field of the header, or of a key's record, of which the "
                              "contract says nothing.");
  }
}

} // namespace sendcheck::proofs
