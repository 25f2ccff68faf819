// A fork that does one piece of work after another, and goes back to a snapshot after each.
//
// So each piece meets the very process that the first one met, as if it had a fork of its own. Work
// that would change anything but memory, such as by opening a file or starting a thread, is stopped
// before it does, and declined. The caller must then give it a real fork.
#pragma once

#include "support/child.h"
#include "support/crash_stack.h"
#include "support/same_core.h"
#include "support/shared_memory.h"

namespace sendcheck {

struct RewinderDesk;

class Rewinder final : public Task {
public:
  static constexpr std::size_t most_threads = 8;

  struct Duties {
    std::function<void()> prepare; ///< Before the snapshot.
    std::function<int()> work;     ///< It gives an exit code.
    std::function<void()> tick;    ///< Time has gone into the snapshot, and not into the work.
    CrashStack* stack;             ///< Filled in by a crash, unless it is null.
    std::size_t threads = 0;       ///< They are there from the start, as `Seat::spare`.
  };

  /// The work can only be told what to do, and tell what it did, through shared memory.
  explicit Rewinder(const Duties& duties);

  void begin(const SameCore& core);
  /// How the work would have ended a fork. Nothing if it is still going on after `limit`.
  std::optional<Ending> wait_for(std::chrono::nanoseconds limit);
  /// Ends work that is still going on.
  void abandon();

  /// Whether the last work is still to be done, whatever its ending says.
  [[nodiscard]] bool has_declined() const;
  /// Whether it takes more work.
  [[nodiscard]] bool is_fit() const;
  /// False if the machine has no means for a snapshot, so that another try is of no use.
  [[nodiscard]] bool has_ever_been_fit() const;

  [[nodiscard]] std::chrono::nanoseconds cpu_time() const override { return child_->cpu_time(); }
  [[nodiscard]] bool is_idle() const override { return child_->is_idle(); }

private:
  [[nodiscard]] RewinderDesk& desk() const;

  SharedMemory desk_;
  Enclosure enclosure_;
  std::optional<Child> child_;
  int core_ = -1;
};

} // namespace sendcheck
