// Runs the steps of one concurrent block on threads: freely, or one at a time as its stops say.
#pragma once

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
  std::optional<Waypoint> waypoint; ///< What `stop any` stands for.
  /// Threads are stuck once each has slept or computed this long without an event.
  std::chrono::nanoseconds patience;
  /// Counts events.
  const std::atomic<std::uint32_t>& clock;

  // On the step's thread. `passed` and `stopped` are called in a signal handler.
  std::function<void(std::size_t step)> perform;
  std::function<void(std::uint32_t offset)> passed;
  std::function<void()> stopped;

  // On the calling thread.
  std::function<void()> tick;
  /// Threads that wait for ever cannot be taken down, so this must end the process.
  std::function<void()> stuck;
};

void conduct(std::span<const scenario::Step> block, const Stage& stage);

} // namespace sendcheck::fuzz
