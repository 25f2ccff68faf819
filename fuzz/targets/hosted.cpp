// Scenarios against the library that SENDCHECK_RUNTIME names, in the form of `--runtime`.
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/job/job.h"
#include "support/errors.h"

#include <cstdlib>

sendcheck::fuzz::TargetRuntime sendcheck::fuzz::open_target_runtime() {
  const char* runtime = std::getenv(runtime_variable);
  if (runtime == nullptr) {
    throw InputError(std::string("set ") + runtime_variable + " to KIND:LIBRARY");
  }
  TargetRuntime target{RuntimeChoice::parse(runtime).open(), false};
  target.counters = find_target_counters();
  target.code = make_code_map();
  return target;
}
