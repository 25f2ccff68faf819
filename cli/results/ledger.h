// What became of each scenario of a suite, and what each known entry excused.
#pragma once

#include "fuzz/findings/account.h"
#include "fuzz/known/known.h"

namespace sendcheck::cli {

struct Ledger {
  fuzz::Account account;
  std::vector<fuzz::KnownEntry> known;
  std::vector<std::uint64_t> excused; ///< By each known entry.
  bool has_baseline = false;

  /// "10 scenarios: 7 passed, 1 new, 2 excused, 0 lacking a step, 0 undecided".
  [[nodiscard]] std::string sum() const;
  /// Such as "12.5%", of the scenarios that were run.
  [[nodiscard]] std::string share_of(std::size_t entry) const;
  /// A line that says whether the entry still fails, and what it excused.
  [[nodiscard]] std::string notice(std::size_t entry) const;
  /// Each entry's notice, and how to give a record to those that have none.
  [[nodiscard]] std::string notices() const;
};

} // namespace sendcheck::cli
