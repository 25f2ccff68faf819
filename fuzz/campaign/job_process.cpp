#include "fuzz/campaign/job_process.h"

#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/target.h"
#include "support/files.h"

#include <csignal>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace std::chrono_literals;

namespace {

SharedMemory map_state(const fs::path& folder) {
  fs::create_directories(folder / listed_folder);
  return {folder / "state", sizeof(JobState)};
}

} // namespace

JobProcess::JobProcess(fs::path folder, std::uint64_t goal, std::size_t entries,
                       std::chrono::nanoseconds time_to_load)
    : folder_(std::move(folder)), state_(map_state(folder_)),
      excused_(map_excused(folder_, entries)), starting_limit_(10s + 4 * time_to_load) {
  state().goal = goal;
  state().entries = entries;
}

void JobProcess::list(EntryId entry, const Record& record) const {
  write_file(folder_ / listed_folder / std::to_string(scenario::index_of(entry)), print(record));
}

void JobProcess::start(Command command) {
  command.environment.push_back(std::string(job_folder_variable) + '=' + folder_.string());
  beats_at_start_ = state().beats;
  state().in_scenario = state().in_process = false;
  stalled_for_.reset();
  watchdog_.emplace(child_.emplace(command));
}

void JobProcess::watch(std::chrono::milliseconds interval) {
  constexpr auto in_process_limit = 5s;
  // A job that forks watches each scenario itself, and the longest such wait is for a baseline.
  constexpr auto forking_limit = 4 * starting_patience;
  const auto silence = watchdog_->silence(state().beats, interval);
  if (stalled_for_) {
    if (silence > *stalled_for_ + in_process_limit) {
      child_->send(SIGKILL);
    }
  } else if (silence > (!has_started()       ? starting_limit_
                        : state().in_process ? in_process_limit
                                             : forking_limit)) {
    stalled_for_ = silence;
    child_->send(state().in_process ? SIGABRT
                                    : SIGKILL); // On the first, libFuzzer saves its input.
  }
}

std::optional<JobProcess::End> JobProcess::attend(bool is_stopping,
                                                  std::chrono::milliseconds interval) {
  if (is_stopping) {
    state().stopping = true;
    child_->send(SIGUSR1); // libFuzzer finishes its input, then exits.
  }
  const std::optional<Ending> ending = child_->wait_for(interval);
  if (!ending) {
    watch(interval);
    return {};
  }
  child_.reset();
  End end{*ending, fs::exists(folder_ / "log") ? read_file(folder_ / "log") : ""};
  end.has_stalled = stalled_for_.has_value();
  for (const fs::path& artifact : files_in(folder_ / "artifacts")) {
    if (examined_.insert(artifact).second) {
      end.artifacts.push_back(artifact);
    }
  }
  end.trouble = find_trouble(end, is_stopping);
  return end;
}

std::optional<std::string> JobProcess::find_trouble(const End& end, bool is_stopping) const {
  const std::string log = without_status_lines(end.log);
  const std::string said = log.empty() ? "" : ":\n" + log;
  if (end.has_stalled && end.artifacts.empty()) {
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(*stalled_for_);
    return std::string("the fuzz target ") +
           (has_started() ? "made no progress" : "did not start") + " in " +
           std::to_string(seconds.count()) + " seconds" + said;
  }
  const bool was_stopped = is_stopping && (end.ending.succeeded() || end.ending.signal == SIGUSR1);
  if (!has_started()) {
    // A job that is started again just as the time runs out has lost nothing.
    return was_stopped && beats_at_start_ != 0
               ? std::nullopt
               : std::optional("the fuzz target did not start: " +
                               (was_stopped ? "the run was over first"
                                            : "it ended with " + end.ending.describe()) +
                               said);
  }
  const bool has_finished = was_stopped || (end.ending.succeeded() && !has_work_left());
  if (end.artifacts.empty() && (state().in_scenario || !has_finished)) {
    return "a job ended with " + end.ending.describe() + " and left no input" + said;
  }
  return {};
}

} // namespace sendcheck::fuzz
