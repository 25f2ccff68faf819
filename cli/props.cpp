#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/adapters/runtime_choice.h"
#include "props/properties/properties.h"

#include <fmt/format.h>

namespace sendcheck::cli {

Suite props(const PropsOptions& options) {
  const auto runtime = fuzz::RuntimeChoice::parse(options.runtime);
  const std::filesystem::path library = runtime.builtin_library();
  (void)runtime.open(); // A wrong library is bad input, not a failed property.
  Suite suite{"properties"};
  show_progress("properties");
  props::check_properties(library, options.seed, [&](const props::PropertyResult& result) {
    const Status status = result.passed ? Status::passed : Status::failed;
    suite.cases.push_back({result.name, status, result.counterexample, result.seconds});
    if (!options.quiet || !result.passed) {
      say(fmt::format("{} {} ({} cases)\n{}", label(status), result.name, result.cases,
                      result.passed ? "" : result.counterexample + '\n'));
    }
    show_progress(fmt::format("properties: {} done", suite.cases.size()));
  });
  suite.summary = fmt::format("{}, seed {}", suite.counts(), options.seed);
  if (!options.quiet) {
    say("properties: " + suite.summary + '\n');
  }
  return suite;
}

} // namespace sendcheck::cli
