// Runs a scenario from its first concurrent block on. Each step's events are stamped with their
// time and kept apart, and go to the recorder in the order in which the steps are written.
#pragma once

#include "fuzz/execute/recorder.h"
#include "fuzz/threads/stepper.h"

#include <atomic>

namespace sendcheck::fuzz {

class Journal {
public:
  explicit Journal(Recorder& recorder) : recorder_(recorder) {}

  /// `code` is an address in the runtime. `perform` is called on each step's own thread.
  void run(const scenario::Scenario& scenario, const void* code,
           const std::function<void(const scenario::Action&)>& perform);

  /// Adds to the step that the calling thread is in.
  void record(scenario::Event event);

private:
  void mark_unfinished_steps();
  void hand_over();

  Recorder& recorder_;
  std::atomic<std::uint32_t> clock_ = 0;
  std::vector<scenario::Trace> steps_; ///< Those of the running block.
};

} // namespace sendcheck::fuzz
