// The runs that one concurrent scenario stands for.
#pragma once

#include "fuzz/isolation.h"

#include <functional>

namespace sendcheck::fuzz {

/// Given the offset of each instruction that the explored step ran, picks stops, counted from 1.
using StopChoice = std::function<std::vector<std::uint32_t>(std::span<const std::uint32_t> path)>;

std::vector<std::uint32_t> every_stop(std::span<const std::uint32_t> path);
/// The same stops, in an order that meets a wide window early wherever it lies.
std::vector<std::uint32_t> every_stop_coarse_first(std::span<const std::uint32_t> path);

/// The first run that fails, or else the first one. A scenario with `stop any` runs once without
/// stopping and then with each stop chosen; one without a stop runs freely, several times.
/// With `only`, the path and the stops count just the instruction at that offset, which is quick.
Run run_schedules(Isolation& isolation, const scenario::Scenario& scenario,
                  const reference::Prediction& prediction, const StopChoice& choose,
                  std::optional<std::uint32_t> only = {});

/// The verdict on a run of a concurrent scenario.
Verdict judge_threads(const scenario::Scenario& scenario, const reference::Profile& profile,
                      const Run& run);

} // namespace sendcheck::fuzz
