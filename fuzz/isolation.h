// Runs each scenario in a fork, so that a crash or a hang is a result like any other.
#pragma once

#include "fuzz/executor.h"
#include "support/shared_memory.h"

#include <chrono>

namespace sendcheck::fuzz {

class Isolation {
public:
  /// A run hangs if it uses `patience` of CPU time, or sleeps that long, without an event.
  /// Time spent waiting for a CPU does not count, so a busy machine raises no false alarm.
  Isolation(Adapter& adapter, std::chrono::milliseconds patience);
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;
  ~Isolation();

  Run run(const scenario::Scenario& scenario, const reference::Prediction& prediction);

  /// Predicts, runs and judges. The scenario must have no undefined step.
  Verdict check(const scenario::Scenario& scenario);

private:
  Adapter& adapter_;
  std::chrono::milliseconds patience_;
  SharedMemory log_;
  int output_;
};

} // namespace sendcheck::fuzz
