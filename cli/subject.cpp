#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/triage.h"

namespace sendcheck::cli {

fuzz::Subject SubjectOptions::parse() const {
  fuzz::Subject subject = fuzz::Subject::parse(runtime, baseline, known);
  std::error_code missing; // Loading the library reports it.
  if (subject.baseline &&
      (subject.baseline->library == subject.runtime.library ||
       std::filesystem::equivalent(subject.baseline->library, subject.runtime.library, missing))) {
    complain("note: the baseline is the very library under test, so no failure can be new");
  }
  return subject;
}

} // namespace sendcheck::cli
