#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/symbols/sanitizer_host.h"
#include "support/sanitizer.h"

namespace sendcheck::cli {

fuzz::Subject SubjectOptions::parse() const {
  fuzz::Subject subject = fuzz::Subject::parse(runtime, baseline, known);
  std::error_code missing; // Loading the library reports it.
  if (subject.baseline &&
      (subject.baseline->library == subject.runtime.library ||
       std::filesystem::equivalent(subject.baseline->library, subject.runtime.library, missing))) {
    complain("note: the baseline is the very library under test, so no failure can be new");
  }
  if (subject.baseline && fuzz::Sanitizers::of(subject.baseline->library).names() !=
                              fuzz::Sanitizers::of(subject.runtime.library).names()) {
    complain("note: the baseline has other sanitizers, so an old defect may count as new");
  }
  subject.runtime.toolchain = {includes, compiler_flags, compiler, version};
  return subject;
}

void host_runtime(const std::string& runtime) {
  const std::size_t colon = runtime.find(':');
  fuzz::host_sanitizers_of(colon == std::string::npos ? "" : runtime.substr(colon + 1));
}

std::optional<Suite> reports_of_loading() {
  Suite suite{"loading"};
  for (const auto& [report, frames] : sanitizer::unclaimed_reports()) {
    const std::string detail =
        report + '\n' + fuzz::make_code_map()->backtrace(frames, true) +
        "  It was made outside any scenario, as in loading the library. No known entry "
        "excuses that, but the sanitizer's own suppressions do.\n";
    say(std::string(label(Status::failed)) + " loading\n" + detail);
    suite.cases.push_back({report, Status::failed, detail});
  }
  suite.summary = suite.counts();
  return suite.cases.empty() ? std::nullopt : std::optional(suite);
}

} // namespace sendcheck::cli
