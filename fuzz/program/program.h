// The source of a reproducer: a scenario's steps in a straight line, and a comparison of what the
// failing step did with what it should do.
#pragma once

#include "fuzz/diagnosis/diagnosis.h"
#include "fuzz/program/statements.h"

namespace sendcheck::fuzz::evidence {

struct Program {
  std::string source;
  /// The start of what it prints after "got:" on a runtime that does just what the verdict records.
  std::string got;
};

Program write_program(const scenario::Scenario& scenario, const Verdict& verdict,
                      const Diagnosis& diagnosis, const Dialect& dialect, Language language);

} // namespace sendcheck::fuzz::evidence
