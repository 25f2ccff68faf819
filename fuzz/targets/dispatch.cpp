// Scenarios against the sanitized copy of the runtime that is linked into this program.
#include "fuzz/adapters/adapters.h"
#include "fuzz/job/job.h"

sendcheck::fuzz::TargetRuntime sendcheck::fuzz::open_target_runtime() {
  return {make_builtin_adapter(Library::this_program()), true};
}
