// Tells work that is stuck from work that is slow to get a CPU, or paused along with us.
// Every wait for a process or a thread that runs foreign code is bounded here.
#pragma once

#include "support/child.h"

namespace sendcheck {

/// Patience for a run whose verdict is shown to the user, and for one of many in a search.
constexpr std::chrono::milliseconds reporting_patience{1000};
constexpr std::chrono::milliseconds searching_patience{20};
/// For a library to load, and for a runtime to start.
constexpr std::chrono::seconds starting_patience{30};

/// Measures how long a task has gone without progress. That is the CPU time that it has used, and
/// the time in which we saw it idle. Waiting for a CPU does not count, and neither does a time in
/// which we did not look, so a busy machine or a pause of the whole run is no hang.
class Watchdog {
public:
  explicit Watchdog(const Task& watched) : watched_(watched) {}

  /// Call it after each wait of `interval`. `progress` is any number that work changes.
  std::chrono::nanoseconds silence(std::uint64_t progress, std::chrono::nanoseconds interval);
  /// The part of the last silence that was spent computing.
  [[nodiscard]] std::chrono::nanoseconds spun() const { return spun_; }

private:
  const Task& watched_;
  std::optional<std::uint64_t> progress_;
  std::chrono::nanoseconds cpu_at_progress_{}, spun_{}, slept_{};
};

using Progress = std::function<std::uint64_t()>;

/// Waits for the child to end. Nothing if it is silent for longer than `patience`.
std::optional<Ending> watch(Child& child, std::chrono::nanoseconds patience,
                            const Progress& progress = {});

/// Runs a program in that way. Throws EnvironmentError if it is silent for too long.
Ending run_within(const Command& command, std::chrono::seconds patience,
                  const Progress& progress = {});

} // namespace sendcheck
