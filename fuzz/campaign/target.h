// Starting the installed libFuzzer programs.
#pragma once

#include "fuzz/adapters/runtime_choice.h"
#include "support/child.h"
#include "support/files.h"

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

/// A seeded run of a target that needs no triage. It goes on beside other work until it is asked
/// for.
class TargetRun {
public:
  TargetRun(std::string name, std::uint64_t runs, std::uint32_t seed,
            const std::filesystem::path& seeds);

  struct Result {
    bool passed;
    std::string log;
    double seconds;
  };
  /// Waits for its end. A failing input is kept below `out`.
  Result result(const std::filesystem::path& out);

  [[nodiscard]] const std::string& name() const { return name_; }

private:
  std::string name_;
  std::uint64_t runs_;
  TemporaryFolder folder_;
  Command command_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
  std::optional<Child> child_;
};

} // namespace sendcheck::fuzz
