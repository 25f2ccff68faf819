// Runs each scenario in a process that nothing else has touched, so that a crash or a hang is a
// result like any other. An exit counts as a crash, and so does a process that the runtime leaves
// behind. That process is a new fork, or for a search one that has been rewound to its snapshot.
#pragma once

#include "fuzz/engine/code_map.h"
#include "fuzz/engine/run_log.h"
#include "support/rewinder.h"

#include <chrono>
#include <optional>

namespace sendcheck::fuzz {

/// What a search starts with. A step takes microseconds, and a slower runtime is soon given more.
constexpr std::chrono::microseconds first_patience{200};

class Isolation final : public Runner {
public:
  /// A run hangs if it uses `patience` of CPU time, or sleeps that long, without an event. Below
  /// `reporting_patience`, the first hang and a sample of later ones are run again with that much,
  /// and a runtime that proves to be merely slow gets more for as long as it needs it.
  /// Without `code`, a crash has no place. With it and `reporting_patience`, it has a backtrace.
  Isolation(Adapter& adapter, std::chrono::nanoseconds patience, CodeMap* code = nullptr);

  Run perform(const scenario::Scenario& scenario, const reference::Prediction& prediction,
              const RunOptions& options) override;

  [[nodiscard]] const reference::Profile& profile() const override { return adapter_.profile(); }
  /// How many it has started.
  [[nodiscard]] std::uint64_t processes() const { return processes_; }

private:
  /// Nothing stands for a hang.
  using End = std::optional<Ending>;

  Run attempt(const scenario::Scenario& scenario, const reference::Prediction& prediction,
              const RunOptions& options, std::chrono::nanoseconds patience);
  End run_in_fork(const scenario::Scenario& scenario, scenario::Events certain,
                  const RunOptions& options, std::chrono::nanoseconds patience);
  /// Nothing if the scenario needs a fork.
  std::optional<End> run_and_rewind(const scenario::Scenario& scenario, scenario::Events certain,
                                    const RunOptions& options, std::chrono::nanoseconds patience);
  void drop_rewinders() { rewinders_[0].reset(), rewinders_[1].reset(); }
  void start_rewinder(bool with_threads);
  Run read_log(const End& end, const RunOptions& options);
  End watch(auto& process, auto interval, std::chrono::nanoseconds patience);
  [[nodiscard]] bool is_shown() const { return code_ != nullptr && is_for_reports_; }

  Adapter& adapter_;
  std::chrono::nanoseconds first_patience_, patience_;
  std::chrono::nanoseconds recent_need_{}; ///< The patience that recent runs needed.
  bool is_for_reports_;
  std::chrono::nanoseconds longest_silence_{}; ///< Of the last attempt.
  std::size_t hangs_believed_ = 0, next_hang_doubted_ = 0;
  bool has_hung_for_good_ = false;
  std::uint64_t processes_ = 0, snapshots_ = 0;
  CodeMap* code_;
  RunLog log_;
  bool can_rewind_;
  std::optional<SharedMemory> request_;
  std::array<std::optional<Rewinder>, 2> rewinders_; ///< Without threads, and with them.
};

} // namespace sendcheck::fuzz
