#include "props/proofs/report/prove.h"

#include "props/proofs/check/lemmas.h"
#include "props/proofs/refute/bounded.h"
#include "props/proofs/refute/replay.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/search/induction.h"
#include "support/errors.h"

#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

constexpr std::uint32_t max_stride = 1U << 20;

Layout layout_of(const SearchTarget& target) {
  if (target.stride > max_stride) {
    throw InputError(fmt::format("the stride must be at most {} bytes", max_stride));
  }
  if (std::uint64_t{target.key_offset} + key_width / 8 > target.stride) {
    throw InputError(fmt::format("an 8-byte key at offset {} does not fit in a stride of {} bytes",
                                 target.key_offset, target.stride));
  }
  return {target.stride, target.key_offset};
}

void try_to_prove(const Search& search, const Samples& samples, QueryLog* log, Report& report) {
  try {
    Induction induction = prove_by_induction(search, samples, log);
    report.obligations = std::move(induction.obligations);
    report.invariants = std::move(induction.invariants);
  } catch (const Undecided& obstacle) {
    report.summary = obstacle.what();
    return;
  }
  const std::vector<Obligation> lemmas = prove_lemmas(Specification(search), log);
  report.obligations.insert(report.obligations.end(), lemmas.begin(), lemmas.end());
  report.legend = "inferred; of n entries, L are below the key and U are not above it";
  report.conclude("first occurrence or null, in bounds and terminating, for every count < 2^32");
  if (report.verdict == Verdict::proved && !samples.suspects.empty()) {
    report.verdict = Verdict::undecided;
    report.summary = "every obligation holds, yet a sample run went wrong or was too long";
  }
}

void judge(const MachineCode& code, const Layout& layout, QueryLog* log, Report& report) {
  Search search{lift(code), layout};
  drop_dead_steps(search.program);

  // Only the real code can refute: a failure of the lifted code is merely a suspect.
  const auto refutes = [&](const SearchInput& input) {
    report.counterexample = confirm_by_running(code, search, input);
    return report.counterexample.has_value();
  };
  const Samples samples = sample(search);
  if (!std::ranges::any_of(samples.suspects, refutes)) {
    try_to_prove(search, samples, log, report);
    if (report.verdict == Verdict::proved) {
      return;
    }
    try {
      find_short_failures(search, refutes);
    } catch (const Undecided& obstacle) {
      report.summary += fmt::format("; while seeking a counterexample, {}", obstacle.what());
    }
  }
  if (const auto& example = report.counterexample) {
    report.verdict = Verdict::refuted;
    report.summary = fmt::format("on a list of length {}, expected {}; the real code: {}",
                                 example->keys.size(), example->expected, example->actual);
  }
}

} // namespace

std::vector<SearchTarget> shipped_searches(const std::filesystem::path& runtime_library) {
  std::vector<SearchTarget> targets;
  for (const char* symbol : {"sendcheck_find_method", "sendcheck_find_method_branchless"}) {
    targets.push_back({runtime_library, symbol, 24, 0, "tested by the property `sort-stability`"});
  }
  return targets;
}

Report prove_search(const SearchTarget& target, bool keep_queries) {
  const Layout layout = layout_of(target);
  const std::string subject =
      fmt::format("{} in {}", target.symbol, target.binary.filename().string());
  return timed_report(subject, [&](Report& report) {
    const MachineCode code = read_function(target.binary, target.symbol);
    judge(code, layout, keep_queries ? &report.queries : nullptr, report);
    if (!report.obligations.empty()) {
      report.assumptions = Specification::assumptions(code.machine, layout, target.sorted_by);
    }
  });
}

} // namespace sendcheck::proofs
