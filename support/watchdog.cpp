#include "support/watchdog.h"

#include "support/errors.h"

#include <utility>

namespace sendcheck {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

nanoseconds Watchdog::silence(std::uint64_t progress, nanoseconds interval) {
  const nanoseconds cpu = watched_.cpu_time();
  if (std::exchange(progress_, progress) != progress) {
    cpu_at_progress_ = cpu;
    slept_ = {};
  } else if (watched_.is_idle()) {
    slept_ += interval;
  }
  spun_ = cpu - cpu_at_progress_;
  return spun_ + slept_;
}

std::optional<Ending> watch(Child& child, nanoseconds patience, const Progress& progress) {
  constexpr auto interval = 10ms;
  Watchdog watchdog(child);
  while (!child.wait_for(interval)) {
    if (watchdog.silence(progress ? progress() : 0, interval) > patience) {
      return {};
    }
  }
  return child.wait();
}

Ending run_within(const Command& command, std::chrono::seconds patience, const Progress& progress) {
  Child child(command);
  if (const std::optional<Ending> ending = watch(child, patience, progress)) {
    return *ending;
  }
  throw EnvironmentError(command.arguments.front() +
                         (progress ? " made no progress in " : " has not ended after ") +
                         std::to_string(patience.count()) + " seconds");
}

} // namespace sendcheck
