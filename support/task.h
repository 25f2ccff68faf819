// A process or a thread, as the kernel sees it. Nothing here allocates, since a thread that is
// being watched may hold the allocator's lock.
#pragma once

#include "support/system_calls.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <unistd.h>

namespace sendcheck {

class Task {
public:
  [[nodiscard]] virtual std::chrono::nanoseconds cpu_time() const = 0;
  /// It neither runs, nor waits for a CPU or the disk.
  [[nodiscard]] virtual bool is_idle() const = 0;

protected:
  using Text = std::array<char, 256>;

  ~Task() = default;

  static std::chrono::nanoseconds read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  /// One of the task's files in /proc. Empty if it cannot be read.
  static Text read_status(pid_t task, const char* name) {
    Text path{}, text{};
    std::snprintf(path.data(), path.size(), "/proc/%d/task/%d/%s", task, task, name);
    const long file = own_system_call(SYS_openat, AT_FDCWD, path.data(), O_RDONLY | O_CLOEXEC);
    const bool is_read =
        file >= 0 && own_system_call(SYS_read, file, text.data(), text.size() - 1) > 0;
    own_system_call(SYS_close, file);
    return is_read ? text : Text{};
  }

  /// 'R' for running, 'S' for asleep, and so on. A task that cannot be seen counts as asleep.
  static char state_of(pid_t task) {
    const Text status = read_status(task, "stat");
    const char* const name_end = std::strrchr(status.data(), ')');
    return name_end == nullptr ? 'S' : name_end[2];
  }
};

} // namespace sendcheck
