// The runs that one concurrent scenario stands for.
#pragma once

#include "fuzz/engine/preemptions.h"

#include <functional>

namespace sendcheck::fuzz {

/// Given the offset of each instruction that the explored step ran, picks stops, counted from 1.
using StopChoice = std::function<std::vector<std::uint32_t>(std::span<const std::uint32_t> path)>;

std::vector<std::uint32_t> every_stop(std::span<const std::uint32_t> path);
/// The same stops, in an order that meets a wide window early wherever it lies.
std::vector<std::uint32_t> every_stop_coarse_first(std::span<const std::uint32_t> path);
/// One stop for each instruction, at its first run, in such an order.
std::vector<std::uint32_t> each_instruction_once(std::span<const std::uint32_t> path);
/// Those stops, and then all others.
std::vector<std::uint32_t> every_instruction_first(std::span<const std::uint32_t> path);

/// How far the same place in the runtime is looked for, when its instructions were renumbered.
constexpr std::uint32_t farthest_drift = 512;

/// A stop counts the instructions of one build, and of one process if the runtime hashes addresses.
/// This turns the last `stop K` into `stop near K`, unless the scenario explores a step already.
/// Likewise it turns `preempt K` into `preempt near K`.
scenario::Scenario with_any_stop(scenario::Scenario scenario);

/// The scenario with just the schedule in which it failed, if it has several.
scenario::Scenario as_it_failed(scenario::Scenario scenario, const Verdict& verdict);

/// Bytes that are the same for two runs just if their events and their ending are.
std::string history_of(const Run& run);

struct Exploration {
  StopChoice choose;
  /// With it, the path and the stops count just the instruction at that offset, which is quick.
  std::optional<std::uint32_t> only = {};
  /// Asked of each failure whether the other schedules should still be tried.
  Overlook overlook = {};
  PreemptionPlan plan = {};
};

/// The first run that fails and is not overlooked, or else the first one. A scenario with
/// `stop any` runs once without stopping and then with each stop chosen; one without a stop runs
/// freely, several times.
Run run_schedules(Runner& runner, const scenario::Scenario& scenario,
                  const reference::Prediction& prediction, const Exploration& exploration);

/// One run of a serial scenario, or the first of a concurrent one's schedules that fails.
Run run_scenario(Runner& runner, const scenario::Scenario& scenario,
                 const reference::Prediction& prediction, const TargetCounters& counters = {});

/// Predicts, runs and judges, with one thread or several. It is a pass if every failure was
/// overlooked. The scenario must have no undefined step.
Verdict check_schedules(Runner& runner, const scenario::Scenario& scenario,
                        const Exploration& exploration = {every_stop_coarse_first});

} // namespace sendcheck::fuzz
