// Tells a process that is stuck from one that is slow to get a CPU, or paused along with us.
#pragma once

#include "support/child.h"

namespace sendcheck {

/// Measures how long a process has gone without progress. That is the CPU time that it has used,
/// and the time in which we saw it idle. Waiting for a CPU does not count, and neither does a time
/// in which we did not look, so a busy machine or a pause of the whole run is no hang.
class Watchdog {
public:
  explicit Watchdog(pid_t watched) : watched_(watched) {}

  /// Call it after each wait of `interval`. `progress` is any number that work changes.
  std::chrono::nanoseconds silence(std::uint64_t progress, std::chrono::nanoseconds interval);

private:
  pid_t watched_;
  std::uint64_t progress_ = 0;
  std::chrono::nanoseconds cpu_at_progress_{}, slept_{};
};

/// Runs a program that shows no progress until it ends. Throws EnvironmentError past `patience`.
Ending run_within(const Command& command, std::chrono::seconds patience);

} // namespace sendcheck
