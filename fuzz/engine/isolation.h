// Runs each scenario in a fork, so that a crash or a hang is a result like any other.
// An exit counts as a crash, and so does a process that the runtime leaves behind.
#pragma once

#include "fuzz/engine/code_map.h"
#include "fuzz/engine/runner.h"
#include "support/shared_memory.h"

#include <chrono>
#include <optional>

namespace sendcheck::fuzz {

/// What a search starts with. A step takes microseconds, and a slower runtime is soon given more.
constexpr std::chrono::milliseconds first_patience{2};

class Isolation final : public Runner {
public:
  /// A run hangs if it uses `patience` of CPU time, or sleeps that long, without an event. Below
  /// `reporting_patience`, the first hang and a sample of later ones are run again with that much,
  /// and a runtime that proves to be merely slow gets more from then on.
  /// Without `code`, a crash has no place. With it and `reporting_patience`, it has a backtrace.
  Isolation(Adapter& adapter, std::chrono::milliseconds patience, CodeMap* code = nullptr);
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;
  ~Isolation() override;

  Run perform(const scenario::Scenario& scenario, const reference::Prediction& prediction,
              const RunOptions& options) override;

  [[nodiscard]] const reference::Profile& profile() const override { return adapter_.profile(); }

private:
  Run attempt(const scenario::Scenario& scenario, const reference::Prediction& prediction,
              const RunOptions& options, std::chrono::nanoseconds patience);

  Adapter& adapter_;
  std::chrono::nanoseconds patience_;
  bool is_for_reports_;
  std::chrono::nanoseconds longest_silence_{}; ///< Of the last attempt.
  std::size_t hangs_believed_ = 0, next_hang_doubted_ = 0;
  CodeMap* code_;
  SharedMemory log_;
  std::optional<SharedMemory> events_, carried_counters_;
  int output_;
};

} // namespace sendcheck::fuzz
