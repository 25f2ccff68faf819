// One libFuzzer job as its campaign sees it: started, watched, and started again after a crash.
#pragma once

#include "fuzz/findings/record.h"
#include "fuzz/job/job_state.h"
#include "support/watchdog.h"

namespace sendcheck::fuzz {

class JobProcess {
public:
  /// `goal` is the number of scenarios that it is to run. `time_to_load` is what the libraries took
  /// to load in this process.
  JobProcess(std::filesystem::path folder, std::uint64_t goal, std::size_t entries,
             std::chrono::nanoseconds time_to_load);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] JobState& state() const { return state_.as<JobState>(); }
  [[nodiscard]] std::span<const std::uint64_t> excused() const { return counts_in(excused_); }
  [[nodiscard]] bool is_running() const { return child_.has_value(); }
  [[nodiscard]] bool has_work_left() const { return state().tally.account.begun < state().goal; }

  /// The job reads these when it starts.
  void list(EntryId entry, const Record& record) const;
  void start(Command command);

  struct End {
    Ending ending;
    std::string log;
    /// Why the job should not be started again, if it left no input that explains its end.
    std::optional<std::string> trouble = {};
    bool has_stalled = false;
    std::vector<std::filesystem::path> artifacts = {}; ///< The new ones.
  };

  /// Waits for at most `interval`. A job that shows no sign of life for too long is ended.
  std::optional<End> attend(bool is_stopping, std::chrono::milliseconds interval);

private:
  void watch(std::chrono::milliseconds interval);
  [[nodiscard]] std::optional<std::string> find_trouble(const End& end, bool is_stopping) const;
  [[nodiscard]] bool has_started() const { return state().beats != beats_at_start_; }

  std::filesystem::path folder_;
  SharedMemory state_, excused_;
  std::chrono::nanoseconds starting_limit_;
  std::optional<Child> child_;
  std::optional<Watchdog> watchdog_;
  std::uint64_t beats_at_start_ = 0;
  std::optional<std::chrono::nanoseconds> stalled_for_;
  std::set<std::filesystem::path> examined_;
};

} // namespace sendcheck::fuzz
