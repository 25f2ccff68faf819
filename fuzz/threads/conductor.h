// Runs the steps of one concurrent block on threads: freely, or one at a time as its stops say.
#pragma once

#include "fuzz/threads/passage.h"
#include "fuzz/threads/stepper.h"
#include "scenario/scenario.h"

#include <atomic>
#include <chrono>
#include <span>

namespace sendcheck::fuzz {

/// What a block needs from whoever runs the scenario.
struct Stage {
  CodeRange code;
  bool is_scheduled;
  bool is_preempted;                ///< Otherwise its meeting places are not counted.
  std::optional<Waypoint> waypoint; ///< What `stop any` stands for.
  /// Without a waypoint that step is glimpsed. With one, the other threads are, while it is
  /// stopped.
  bool takes_glimpses;
  /// Threads are stuck once each has slept or computed this long without an event.
  std::chrono::nanoseconds patience;
  /// Counts events.
  const std::atomic<std::uint32_t>& clock;

  // On the step's thread. `passed`, `glimpsed` and `stopped` are called in a signal handler.
  std::function<void(std::size_t step)> perform;
  std::function<void(std::uint32_t offset)> passed;
  Stepper::Witness glimpsed;
  std::function<void(std::uint32_t meeting)> stopped; ///< 0 for a stop at an instruction.
  std::function<void(std::size_t step, std::uint32_t site, Promise promise)> met;
  std::function<void()> kept_lock; ///< At the end of a step.

  // On the calling thread.
  std::function<void()> tick;
  /// Threads that wait for ever cannot be taken down, so this must end the run.
  /// It is told who awaits which lock, on indented lines.
  std::function<void(const std::string& locks)> stuck;
};

void conduct(std::span<const scenario::Step> block, const Stage& stage);

} // namespace sendcheck::fuzz
