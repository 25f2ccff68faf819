// Where the executor sends what a runtime does.
#pragma once

#include "fuzz/threads/stepper.h"
#include "scenario/trace.h"
#include "support/watchdog.h"

namespace sendcheck::fuzz {

class Recorder {
public:
  virtual ~Recorder() = default;
  virtual void record(const scenario::Event& event) = 0;
  /// The runtime is up, and the first step follows.
  virtual void started() {}
  /// Work is going on that leaves no event.
  virtual void tick() {}
  /// Threads are stuck, and the process is about to end. `locks` says who awaits which.
  virtual void give_up(std::string_view /*locks*/) {}
  /// Where the step with `stop any` is to stop. Without a place, it reports all that it passes.
  [[nodiscard]] virtual std::optional<Waypoint> waypoint() const { return {}; }
  /// That step is at this offset in the runtime's code, or a thread has made this Passage.
  /// It may be called in a signal handler.
  virtual void passed(std::uint32_t /*offset*/) {}
  /// As a Stage has them.
  [[nodiscard]] virtual bool takes_glimpses() const { return false; }
  virtual void glimpsed(const Glimpse& /*glimpse*/) {}
  /// How long threads may go without an event before they count as stuck.
  [[nodiscard]] virtual std::chrono::nanoseconds patience() const { return reporting_patience; }
};

} // namespace sendcheck::fuzz
