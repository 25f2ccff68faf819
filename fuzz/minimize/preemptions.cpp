// Dropping a step renumbers the meeting places of the others. So each candidate is preempted
// wherever it passes the sites at which the failing run was.
#include "fuzz/minimize/minimizer.h"

#include "fuzz/engine/schedules.h"
#include "scenario/threads.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// Any step may be dropped, so each has to ask for the exploration.
Scenario opened(Scenario scenario) {
  for (Step& step : scenario.steps) {
    step.preemptions = {};
    step.explores_preemptions = step.thread != 0;
  }
  return scenario;
}

PreemptionPlan plan_around(const Schedule& schedule) {
  PreemptionPlan plan{.most_runs = 60, .most_preemptions = schedule.size()};
  for (const Preemption& preemption : schedule) {
    plan.sites.push_back(preemption.site);
  }
  return plan;
}

} // namespace

Minimized minimize_preempted(const Scenario& failing, const Verdict& verdict, Runner& runner,
                             const SameRace& is_same) {
  const auto check_with = [&](const PreemptionPlan& plan) {
    return [&, plan](const Scenario& candidate) {
      const Overlook is_another = [&](const Verdict& any) { return !is_same(candidate, any); };
      return is_concurrent(candidate)
                 ? check_schedules(runner, opened(candidate), {every_stop, {}, is_another, plan})
                 : Verdict{};
    };
  };
  Minimized result{failing, verdict};
  for (bool has_fewer = true; has_fewer;) {
    const Scenario open = opened(result.scenario);
    const auto check = check_with(plan_around(result.verdict.schedule));
    if (const Verdict again = check(open); again.same_failure(verdict)) {
      const std::size_t executions = result.executions;
      result = minimize(open, again, runner.profile(), check);
      result.executions += executions;
    }
    // What is left may fail with fewer preemptions, at any place.
    const std::size_t count = result.verdict.schedule.size();
    const Verdict fewer =
        count < 2 ? Verdict{}
                  : check_with({.most_runs = 600, .most_preemptions = count - 1})(result.scenario);
    has_fewer = fewer.same_failure(verdict);
    result.verdict = has_fewer ? fewer : result.verdict;
  }
  result.scenario = with_schedule(std::move(result.scenario), result.verdict.schedule);
  return result;
}

} // namespace sendcheck::fuzz
