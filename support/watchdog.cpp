#include "support/watchdog.h"

#include "support/errors.h"
#include "support/files.h"

#include <ctime>

namespace sendcheck {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

namespace {

nanoseconds cpu_time(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) == 0) {
    clock_gettime(clock, &time);
  }
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// Asleep, stopped, or without its main thread.
bool is_idle(pid_t pid) {
  constexpr std::string_view label = "\nState:\t";
  const std::string status = read_file("/proc/" + std::to_string(pid) + "/status");
  const char state = status.at(status.find(label) + label.size());
  return state == 'S' || state == 'T' || state == 'Z';
}

} // namespace

nanoseconds Watchdog::silence(std::uint64_t progress, nanoseconds interval) {
  const nanoseconds cpu = cpu_time(watched_);
  if (progress != progress_) {
    progress_ = progress;
    cpu_at_progress_ = cpu;
    slept_ = {};
  } else if (is_idle(watched_)) {
    slept_ += interval;
  }
  return cpu - cpu_at_progress_ + slept_;
}

Ending run_within(const Command& command, std::chrono::seconds patience) {
  constexpr auto interval = 50ms;
  Child child(command);
  Watchdog watchdog(child.pid());
  while (!child.wait_for(interval)) {
    if (watchdog.silence(0, interval) > patience) {
      throw EnvironmentError(command.arguments.front() + " has not ended after " +
                             std::to_string(patience.count()) + " seconds");
    }
  }
  return child.wait();
}

} // namespace sendcheck
