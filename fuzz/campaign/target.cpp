#include "fuzz/campaign/target.h"

#include "fuzz/job/job_state.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/sanitizer.h"
#include "support/watchdog.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

Command target_command(std::string_view name, const fs::path& folder) {
  fs::create_directories(folder / "artifacts");
  fs::create_directories(folder / "inbox");
  return {{installation::fuzz_target(name), "-artifact_prefix=" + (folder / "artifacts/").string(),
           "-report_slow_units=1000000", "-verbosity=0", "-print_funcs=0",
           // The runtime logs each refused disposal. Reports go to a copy of the descriptor.
           "-close_fd_mask=2"},
          {},
          folder / "log"};
}

Command hosted_target_command(const RuntimeChoice& runtime, const fs::path& folder) {
  Command command = target_command("hosted", folder);
  // A heap on huge pages is quicker to fork.
  command.environment = {std::string(runtime_variable) + '=' + runtime.text(),
                         "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"};
  if (sanitizer::watches_threads()) {
    // That limit takes a thread, and ThreadSanitizer sees nothing in the fork of a process with
    // two.
    command.arguments.emplace_back("-rss_limit_mb=0");
  }
  return command;
}

Command scenario_target_command(const RuntimeChoice& runtime, const fs::path& folder) {
  Command command = hosted_target_command(runtime, folder);
  if (runtime.is_shipped()) {
    command.arguments.front() = installation::fuzz_target("dispatch");
    // Recording each allocation's stack is a fifth of the run. Triage repeats a failure with them.
    command.environment.insert(
        command.environment.end(),
        {"ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=4:symbolize=0",
         "UBSAN_OPTIONS=symbolize=0"});
  }
  return command;
}

std::string fault_in_log(std::string_view log, Ending ending) {
  const std::size_t summary = log.find("SUMMARY: ");
  if (summary == std::string_view::npos) {
    throw EnvironmentError("the fuzz target ended with " + ending.describe() + ":\n" +
                           std::string(log.substr(log.size() - std::min(log.size(), 2000UL))));
  }
  // "SUMMARY: AddressSanitizer: heap-use-after-free file.cpp:12 in f"
  std::string_view line = log.substr(summary, log.find('\n', summary) - summary);
  if (line.find(" leaked in ") != std::string_view::npos) {
    return "memory-leak";
  }
  line.remove_prefix(line.find(": ", line.find(' ')) + 2);
  return std::string(line.starts_with("deadly") ? line : line.substr(0, line.find(' ')));
}

TargetRun::TargetRun(std::string name, std::uint64_t runs, std::uint32_t seed,
                     const fs::path& seeds)
    : name_(std::move(name)), runs_(runs), command_(target_command(name_, folder_.path())) {
  fs::create_directory(folder_.path() / "corpus");
  command_.arguments.insert(command_.arguments.end(),
                            {"-timeout=60", "-print_final_stats=1", "-runs=" + std::to_string(runs),
                             "-seed=" + std::to_string(seed), "-max_len=1024",
                             folder_.path() / "corpus"});
  if (!seeds.empty()) {
    command_.arguments.push_back(seeds);
  }
  child_.emplace(command_);
}

TargetRun::Result TargetRun::result(const fs::path& out) {
  constexpr std::chrono::seconds patience{120};
  const std::string& program = command_.arguments.front();
  const std::optional<Ending> ending = watch(*child_, patience);
  if (!ending) {
    throw EnvironmentError(program + " has not ended after " + std::to_string(patience.count()) +
                           " seconds");
  }
  const std::string log = read_file(command_.output);
  const std::chrono::duration<double> time = fs::last_write_time(command_.output) - started_;
  const double seconds = std::max(time.count(), 0.0); // Files are stamped by a coarser clock.
  if (ending->succeeded()) {
    constexpr std::string_view label = "stat::number_of_executed_units:";
    const std::size_t count = log.find(label);
    if (count == std::string::npos || std::stoull(log.substr(count + label.size())) < runs_) {
      throw EnvironmentError(program + " ended before it had run its inputs");
    }
    return {true, {}, seconds};
  }
  std::string report = fault_in_log(log, *ending) + '\n' + log;
  for (const fs::path& artifact : files_in(folder_.path() / "artifacts")) {
    const fs::path kept = out / name_ / artifact.filename();
    write_file(kept, read_file(artifact));
    report += "The input is kept as " + kept.string() + '\n';
  }
  return {false, report, seconds};
}

} // namespace sendcheck::fuzz
