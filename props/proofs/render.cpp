#include "props/proofs/prove.h"

#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

const char* name_of(Verdict verdict) {
  switch (verdict) {
  case Verdict::proved:
    return "proved";
  case Verdict::refuted:
    return "refuted";
  case Verdict::undecided:
    break;
  }
  return "undecided";
}

std::string key_text(std::uint64_t key) {
  return key < 0x10000 ? fmt::format("{}", key) : fmt::format("{:#x}", key);
}

std::string render_counterexample(const Counterexample& example) {
  std::vector<std::string> keys;
  for (const std::uint64_t key : example.keys) {
    keys.push_back(key_text(key));
  }
  return fmt::format("\nCounterexample\n  list      [{}]\n  key       {}\n  expected  {}\n"
                     "  {:<10}{}\n",
                     fmt::join(keys, ", "), key_text(example.key), example.expected,
                     example.ran_natively ? "native" : "emulated", example.actual);
}

std::string render_invariant(const LoopInvariant& loop) {
  std::string text = fmt::format("  at {}\n", loop.location);
  if (!loop.registers.empty()) {
    text += fmt::format("    with {}\n", fmt::join(loop.registers, ", "));
  }
  for (const std::string& fact : loop.facts) {
    text += fmt::format("      {}\n", fact);
  }
  if (!loop.rank.empty()) {
    text += fmt::format("    rank: {}\n", loop.rank);
  }
  return text;
}

} // namespace

std::string render(const Report& report) {
  std::string text = fmt::format("{}: {} ({:.1f} s)\n  {}\n", report.subject,
                                 name_of(report.verdict), report.seconds, report.summary);
  if (report.counterexample) {
    return text + render_counterexample(*report.counterexample);
  }
  if (!report.obligations.empty()) {
    text += "\nObligations\n";
  }
  for (const Obligation& obligation : report.obligations) {
    text += fmt::format("  {:<8}{}\n", obligation.proved ? "proved" : "OPEN", obligation.claim);
    if (!obligation.obstacle.empty()) {
      text += fmt::format("            {}\n", obligation.obstacle);
    }
  }
  if (!report.invariants.empty()) {
    text += "\nInferred invariants (of n entries, L are below the key and U are not above it)\n";
  }
  for (const LoopInvariant& loop : report.invariants) {
    text += render_invariant(loop);
  }
  if (!report.assumptions.empty()) {
    text += "\nAssumptions\n";
  }
  for (const Assumption& assumption : report.assumptions) {
    text += fmt::format("  {}\n    {}\n", assumption.claim, assumption.discharged_by);
  }
  return text;
}

} // namespace sendcheck::proofs
