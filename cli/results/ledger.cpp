#include "cli/results/ledger.h"

#include "fuzz/findings/signature.h"

#include <fmt/format.h>

#include <algorithm>

namespace sendcheck::cli {

using fuzz::KnownEntry;

std::string Ledger::sum() const {
  return fmt::format(
      "{} scenarios: {} passed, {} new, {}{} excused, {} lacking a step, {} undecided{}",
      account.begun + account.lacking, account.passed, account.fresh,
      has_baseline ? fmt::format("{} old, ", account.old) : "", account.excused, account.lacking,
      account.undecided(),
      has_baseline ? fmt::format("; {} fixed since the baseline", account.fixed) : "");
}

std::string Ledger::share_of(std::size_t entry) const {
  return fmt::format("{:.1f}%", 100 * account.share_of(excused[entry]));
}

std::string Ledger::notice(std::size_t entry) const {
  const KnownEntry& one = known[entry];
  const std::string file = one.file.string();
  switch (one.state) {
  case KnownEntry::State::fails:
    return fmt::format("known     {} still fails ({}), and excused {} of {} scenarios ({})\n", file,
                       fuzz::Signature::of(one.record.forms.front()).text(), excused[entry],
                       account.begun, share_of(entry));
  case KnownEntry::State::fixed:
    return fmt::format("fixed     {} no longer fails, and can be removed\n", file);
  case KnownEntry::State::changed:
    return fmt::format("changed   {} excuses nothing, as {}\n", file, one.change);
  case KnownEntry::State::lacking:
    break;
  }
  return fmt::format("lacking   {} excuses nothing, as {}\n", file,
                     one.change.empty() ? "this runtime lacks one of its steps" : one.change);
}

std::string Ledger::notices() const {
  std::string text;
  for (std::size_t entry = 0; entry < known.size(); ++entry) {
    text += notice(entry);
  }
  const auto unrecorded = std::ranges::count_if(known, [](const KnownEntry& one) {
    return one.source == KnownEntry::Source::inferred && one.state == KnownEntry::State::fails;
  });
  if (unrecorded != 0) {
    text += fmt::format("note:     {} of these entries lack a record of what they excuse. Write it "
                        "with `sendcheck corpus upgrade`\n",
                        unrecorded);
  }
  return text;
}

} // namespace sendcheck::cli
