#include "fuzz/threads/schedules.h"

#include "reference/threads/history.h"
#include "reference/threads/oracle.h"
#include "scenario/threads.h"
#include "support/errors.h"

#include <array>
#include <bit>
#include <numeric>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

constexpr int free_runs = 8;

Symptom symptom_of(reference::Breach::Kind kind) {
  static constexpr std::array symptoms{Symptom::wrong_method,     Symptom::wrong_receiver,
                                       Symptom::wrong_initialize, Symptom::wrong_resolver,
                                       Symptom::wrong_answer,     Symptom::hang};
  return symptoms.at(index_of(kind));
}

Verdict judge_before_threads(const Scenario& scenario, const reference::Profile& profile,
                             const Run& run) {
  Scenario before = scenario;
  before.steps.resize(first_block(scenario), {Return{}});
  Events rest = run.trace;
  for (std::size_t step = 0; step < before.steps.size(); ++step) {
    take_step(rest);
  }
  const Events events = Events(run.trace).first(run.trace.size() - rest.size());
  Verdict verdict = judge(before, profile, reference::predict(before, profile),
                          {{events.begin(), events.end()}, run.ending, run.cause});
  return verdict.step < before.steps.size() ? verdict : Verdict{};
}

} // namespace

std::vector<std::uint32_t> every_stop(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops(path.size());
  std::iota(stops.begin(), stops.end(), 1);
  return stops;
}

std::vector<std::uint32_t> every_stop_coarse_first(std::span<const std::uint32_t> path) {
  std::vector<std::uint32_t> stops = every_stop(path);
  std::ranges::sort(stops, {},
                    [](std::uint32_t stop) { return std::pair(-std::countr_zero(stop), stop); });
  return stops;
}

Run run_schedules(Isolation& isolation, const Scenario& scenario,
                  const reference::Prediction& prediction, const StopChoice& choose,
                  std::optional<std::uint32_t> only) {
  const auto fails = [&](const Run& run) {
    return judge_threads(scenario, isolation.profile(), run).failed();
  };
  const auto never_reached = only ? std::optional(Waypoint{*only, UINT32_MAX}) : std::nullopt;
  Run first = isolation.run_once(scenario, prediction, {}, never_reached);
  if (fails(first)) {
    return first;
  }
  for (int count = 1; count < free_runs && !is_scheduled(scenario); ++count) {
    if (Run run = isolation.run_once(scenario, prediction); fails(run)) {
      return run;
    }
  }
  for (const std::uint32_t stop : choose(first.path)) {
    const auto before = std::span(first.path).first(stop);
    const auto visit = static_cast<std::uint32_t>(std::ranges::count(before, before.back()));
    if (Run run = isolation.run_once(scenario, prediction, {}, {{before.back(), visit}});
        fails(run)) {
      run.stop = stop;
      return run;
    }
  }
  return first;
}

Verdict judge_threads(const Scenario& scenario, const reference::Profile& profile,
                      const Run& run) try {
  Verdict verdict = judge_before_threads(scenario, profile, run);
  if (verdict.failed()) {
    return verdict;
  }
  const auto count = [&](Event::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(run.trace, kind, &Event::kind));
  };
  if (const auto breach = reference::find_breach(scenario, profile, run.trace)) {
    verdict = {
        .symptom = symptom_of(breach->kind), .step = breach->step, .account = breach->account};
  } else if (run.ending != Symptom::none && count(Event::Kind::stuck) == 0) {
    // A block's events are kept only once it has ended, so this is its first step.
    verdict = {run.ending, run.cause, count(Event::Kind::end_of_step)};
    verdict.account = run.ending == Symptom::hang ? "the runtime hangs"
                                                  : "the runtime crashes (" + run.cause + ')';
    if (verdict.step < scenario.steps.size() && scenario.steps[verdict.step].thread != 0) {
      verdict.account += " in the block that starts here";
    }
  } else {
    return {};
  }
  verdict.stop = run.stop;
  const std::string timeline = reference::print_timeline(scenario, run.trace);
  verdict.account += '\n' + (timeline.empty() ? "" : "  history:\n" + timeline);
  return verdict;
} catch (const std::length_error& error) {
  throw EnvironmentError(error.what());
}

} // namespace sendcheck::fuzz
