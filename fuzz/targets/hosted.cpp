// Scenarios against the library that SENDCHECK_RUNTIME names, in the form of `--runtime`.
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/decode/decoder.h"
#include "fuzz/job/job.h"
#include "fuzz/symbols/line_counts.h"
#include "fuzz/symbols/sanitizer_host.h"
#include "support/errors.h"
#include "support/sanitizer.h"

#include <cstdlib>

sendcheck::fuzz::TargetRuntime sendcheck::fuzz::open_target_runtime() {
  const char* runtime = std::getenv(runtime_variable);
  if (runtime == nullptr) {
    throw InputError(std::string("set ") + runtime_variable + " to KIND:LIBRARY");
  }
  const RuntimeChoice choice = RuntimeChoice::parse(runtime);
  host_sanitizers_of(choice.library);
  TargetRuntime target{choice.open(), false};
  count_lines_if_asked();
  use_decoder();
  target.needs_forks = sanitizer::is_present() || save_line_counts != nullptr;
  target.counters = find_target_counters();
  target.code = make_code_map();
  return target;
}
