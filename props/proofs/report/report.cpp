#include "props/proofs/report/report.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <chrono>
#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string render_counterexample(const Counterexample& example) {
  return fmt::format("\nCounterexample\n  count     {}\n  list      {}\n  key       {}\n  expected "
                     " {}\n  emulated  {}\n",
                     example.count, example.list, example.key, example.expected, example.actual);
}

std::string render_section(const char* title, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", title, fmt::join(lines, "\n  "));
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

void Report::conclude(std::string theorem) {
  if (obligations.empty()) {
    verdict = Verdict::undecided;
    summary = "there was nothing to prove";
    return;
  }
  const auto open = std::ranges::find(obligations, false, &Obligation::proved);
  verdict = open == obligations.end() ? Verdict::proved : Verdict::undecided;
  summary = open == obligations.end()
                ? std::move(theorem)
                : fmt::format("cannot prove that {}: {}", open->claim, open->obstacle);
}

Report timed_report(std::string subject, const std::function<void(Report&)>& judge) {
  const auto start = std::chrono::steady_clock::now();
  Report report{std::move(subject)};
  try {
    judge(report);
  } catch (const Undecided& obstacle) {
    report.verdict = Verdict::undecided;
    report.summary = obstacle.what();
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

Assumption lifter_assumption() {
  return {"the lifted instructions mean what the processor does",
          "tested by proofs_test and ci/bit-flips; libelf, Capstone, Unicorn and Z3 are trusted"};
}

std::string render(const Report& report) {
  std::string text = fmt::format("{}: {} ({:.1f} s)\n  {}\n", report.subject,
                                 name_of(report.verdict), report.seconds, report.summary);
  text += render_section("Contract", report.contract);
  if (report.counterexample) {
    return text + render_counterexample(*report.counterexample) +
           render_section("Hints", report.hints);
  }
  text += render_section("Hints", report.hints) + render_section("Entries", report.entries);
  if (!report.obligations.empty()) {
    text += "\nObligations\n";
  }
  // Obligations lean on each other, so none counts as proved until all are.
  const char* closed =
      std::ranges::all_of(report.obligations, &Obligation::proved) ? "proved" : "ok";
  for (const Obligation& obligation : report.obligations) {
    text += fmt::format("  {:<8}{}\n", obligation.proved ? closed : "OPEN", obligation.claim);
    if (!obligation.obstacle.empty()) {
      text += fmt::format("            {}\n", obligation.obstacle);
    }
  }
  if (!report.invariants.empty()) {
    text += fmt::format("\nInvariants ({})\n", report.legend);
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
