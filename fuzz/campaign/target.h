// Starting the installed libFuzzer programs.
#pragma once

#include "fuzz/adapters/runtime_choice.h"
#include "support/child.h"

namespace sendcheck::fuzz {

/// A command that runs target `name`, with its log and any failing input put in `folder`.
Command target_command(std::string_view name, const std::filesystem::path& folder);

/// Likewise, for the target that runs scenarios on `runtime`.
Command scenario_target_command(const RuntimeChoice& runtime, const std::filesystem::path& folder);

/// The same, but never the sanitized target, whose instructions are other ones.
Command hosted_target_command(const RuntimeChoice& runtime, const std::filesystem::path& folder);

/// The fault that a sanitizer or libFuzzer names, such as "heap-use-after-free".
/// Throws EnvironmentError if the target ended for another reason.
std::string fault_in_log(std::string_view log, Ending ending);

struct TargetRun {
  bool passed;
  std::string log;
};

/// A seeded run of a target that needs no triage. A failing input is kept below `out`.
TargetRun run_target(std::string_view name, std::uint64_t runs, std::uint32_t seed,
                     const std::filesystem::path& seeds, const std::filesystem::path& out);

} // namespace sendcheck::fuzz
