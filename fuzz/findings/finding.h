// A new defect: minimized, named, and with the record that would make it a known one.
#pragma once

#include "fuzz/findings/recognizer.h"
#include "fuzz/findings/record.h"
#include "fuzz/findings/signature.h"

namespace sendcheck::fuzz {

struct Finding {
  scenario::Scenario minimal;
  Verdict verdict;
  Record record;           ///< Its first form is that of `minimal`.
  std::string name;        ///< Its signature, with a suffix if another finding has that too.
  bool flaky = false;      ///< It did not fail again in every new process.
  std::string output = {}; ///< What the runtime or a sanitizer printed.
  std::vector<scenario::Scenario> variants = {}; ///< The minimal scenarios of its other forms.

  static Finding of(Failure minimal, const Form& form);
  [[nodiscard]] const Form& form() const { return record.forms.front(); }
  [[nodiscard]] Signature signature() const { return Signature::of(form()); }
};

/// Takes a failure that the recognizer has called new to its simplest scenario.
Finding distill(Bench& bench, Recognizer& recognizer, const Failure& novel);

/// One race shows in several ways, by where the thread is stopped. Adds each to `record`.
void add_other_stops(Bench& bench, const scenario::Scenario& race, Record& record);

/// The form of a minimal failure, without a trait that only minimizing gave it.
Form form_of(Bench& bench, const Failure& minimal);

/// The size to which the failure shrinks while it gains no trait. 0 if that is a matter of luck.
std::size_t fewest_steps(Bench& bench, const Failure& failure, const Form& form);

} // namespace sendcheck::fuzz
