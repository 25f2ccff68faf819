#pragma once

#include <sched.h>

namespace sendcheck {

/// Keeps this thread, and each that it starts meanwhile, on the core that it is on. Tasks that take
/// turns are several times quicker there, since no turn has to wake an idle core.
class SameCore {
public:
  SameCore() : core_(sched_getcpu()) {
    if (sched_getaffinity(0, sizeof allowed_, &allowed_) == 0) {
      bring(0);
    }
  }
  SameCore(const SameCore&) = delete;
  SameCore& operator=(const SameCore&) = delete;
  ~SameCore() { release(0); }

  [[nodiscard]] int core() const { return core_; }
  /// A refusal only costs time.
  void bring(pid_t task) const {
    cpu_set_t one{};
    CPU_SET(static_cast<unsigned>(core_), &one);
    sched_setaffinity(task, sizeof one, &one);
  }
  void release(pid_t task) const { sched_setaffinity(task, sizeof allowed_, &allowed_); }

private:
  int core_;
  cpu_set_t allowed_{};
};

} // namespace sendcheck
