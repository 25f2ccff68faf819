// What an isolated run writes as it goes. It lies in shared memory, and so survives a crash.
#pragma once

#include "fuzz/engine/runner.h"
#include "support/crash_stack.h"
#include "support/shared_memory.h"

namespace sendcheck::fuzz {

class RunLog {
public:
  RunLog();
  RunLog(const RunLog&) = delete;
  RunLog& operator=(const RunLog&) = delete;
  ~RunLog();

  /// Makes it ready for a run. Returns whether its memory has moved, which earlier forks do not
  /// see.
  bool clear(std::size_t predicted_events, const RunOptions& options);

  // In the isolated process.

  struct Manner {
    std::chrono::nanoseconds patience;
    std::optional<Waypoint> waypoint = {};
    bool asks_threads = false; ///< Stuck threads are to note their calls.
    bool takes_glimpses = false;
  };
  void take_over_output() const;
  /// Returns whether the scenario came to its end.
  bool execute(const scenario::Scenario& scenario, scenario::Events certain, Adapter& adapter,
               const TargetCounters& counters, const Manner& manner) const;
  void finish(bool has_left_strays) const;
  void tick() const;

  // In its parent.

  [[nodiscard]] CrashStack& stack() const;
  [[nodiscard]] bool has_started() const;
  [[nodiscard]] bool has_finished() const;
  [[nodiscard]] std::size_t ticks() const;
  /// A runtime that prints without end must not fill the memory before it counts as hung.
  void drop_old_output() const;
  /// `ending` is nothing for a hang. The counters take the values of a run that finished.
  /// Throws EnvironmentError if the machine ended the run.
  [[nodiscard]] Run read(std::optional<Ending> ending, const TargetCounters& counters) const;
  /// Who awaits which lock, if threads are stuck.
  [[nodiscard]] std::string locks() const;

private:
  struct Head;
  class Writer;

  [[nodiscard]] Head& head() const { return head_.as<Head>(); }
  [[nodiscard]] std::span<scenario::Event> events() const;
  [[nodiscard]] std::string take_output() const;

  SharedMemory head_;
  std::optional<SharedMemory> events_, carried_counters_, glimpses_;
  int output_;
};

} // namespace sendcheck::fuzz
