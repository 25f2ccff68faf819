#include "fuzz/findings/bench.h"

#include "fuzz/minimize/minimizer.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

Bench::Bench(Adapter& adapter, CodeMap* code, const std::optional<Builds>& builds)
    : code_(code), quick_(adapter, first_patience, code),
      patient_(adapter, reporting_patience, code), builds_(builds) {
  quick_.after_run = patient_.after_run = [this](const Run& run) {
    constexpr std::uint64_t runs_per_hang = 6;
    ++executions_;
    effort_ += run.ending == Symptom::hang ? runs_per_hang : 1;
    // The accesses themselves are no measure: those of the allocator vary with the heap.
    constexpr std::uint64_t runs_per_fork = 8, runs_per_watch = 24, instructions_per_run = 8;
    cost_ += run.snapshot == 0 ? runs_per_fork : 1;
    cost_ += run.accesses.empty() ? 0 : runs_per_watch + run.path.size() / instructions_per_run;
    on_execution();
  };
  if (builds) {
    baseline_.emplace(builds->baseline, adapter.profile()).after_run = quick_.after_run;
  }
}

std::optional<Failure> Bench::try_once(const Scenario& scenario, const Course& course,
                                       Runner& runner) {
  const reference::Prediction prediction = reference::predict(scenario, profile());
  RunOptions options{.is_whole = static_cast<bool>(course.is_excused)};
  const Run run = runner.run_once(scenario, prediction, options);
  options.expects_hang = run.ending == Symptom::hang;
  std::optional<Run> old;
  std::optional<Failure> failure;
  bool is_after_excused = false;
  const auto overlook = [&](const Verdict& verdict) {
    if (course.avoids_old && baseline() != nullptr) {
      old = old ? std::move(old) : baseline()->run_once(scenario, prediction, options);
      if (shares(*old, verdict, scenario.steps.size())) {
        return is_after_excused = options.is_whole;
      }
    }
    Departure departure = read_departure(scenario, verdict, profile());
    if (course.wanted(departure)) {
      failure = {scenario, verdict, std::move(departure), is_after_excused};
      return false;
    }
    return is_after_excused =
               options.is_whole && is_harmless(scenario, verdict) && course.is_excused(departure);
  };
  judge(scenario, profile(), prediction, run, overlook);
  return failure;
}

bool Bench::is_wild_in_baseline(const Failure& minimal) {
  constexpr int processes = 6;
  const Scenario& scenario = minimal.scenario;
  const Verdict& own = minimal.verdict;
  if (!builds_ || !own.is_fatal() || own.is_in_start) {
    return false;
  }
  const reference::Prediction prediction = reference::predict(scenario, profile());
  const auto outcome_on = [&](const RuntimeChoice& build) {
    const Run run = Baseline(build, profile()).run_once(scenario, prediction, {.is_whole = true});
    on_execution();
    const Verdict verdict = judge(scenario, profile(), prediction, run,
                                  [&](const Verdict& any) { return any.step < own.step; });
    return verdict.step == own.step ? verdict : Verdict{};
  };
  const auto are_alike = [](const Verdict& one, const Verdict& other) {
    return one.same_failure(other) && is_shared_place(one.place, other.place);
  };
  const Verdict first = outcome_on(builds_->baseline);
  for (int count = 1; count < processes && !are_alike(first, own); ++count) {
    if (!are_alike(outcome_on(builds_->baseline), first) ||
        (first.failed() && are_alike(outcome_on(builds_->own), first))) {
      return true;
    }
  }
  return are_alike(first, own);
}

Failure Bench::isolate(const Failure& failure) {
  if (!failure.is_after_excused || failure.verdict.step >= failure.scenario.steps.size()) {
    return failure;
  }
  Scenario alone = first_steps(failure.scenario, failure.verdict.step + 1);
  const reference::Prediction prediction = reference::predict(alone, profile());
  std::vector<std::size_t> departing;
  judge(alone, profile(), prediction, quick().run_once(alone, prediction, {.is_whole = true}),
        [&](const Verdict& verdict) {
          departing.push_back(verdict.step);
          return true;
        });
  std::erase_if(departing, [&](std::size_t step) { return step >= failure.verdict.step; });
  for (; !departing.empty(); departing.pop_back()) {
    alone.steps.erase(alone.steps.begin() + static_cast<std::ptrdiff_t>(departing.back()));
  }
  const std::size_t steps = alone.steps.size();
  reference::drop_undefined_steps(alone, profile());
  const Wanted is_the_same = [&](const Departure& other) { return other == failure.departure; };
  const std::optional<Failure> again =
      alone.steps.size() == steps ? try_once(alone, {is_the_same}, quick()) : std::nullopt;
  return again && again->verdict.step + 1 == steps ? *again : failure;
}

Failure Bench::shrink(const Failure& failure, const Course& course) {
  Course own = course;
  own.is_excused = failure.is_after_excused ? course.is_excused : nullptr;
  const Check check = [&](const Scenario& candidate) {
    std::optional<Failure> again = try_once(candidate, own, quick());
    return again ? std::move(again->verdict) : Verdict{};
  };
  const SameRace is_same = [&](const Scenario& candidate, const Verdict& verdict) {
    return course.wanted(read_departure(candidate, verdict, profile()));
  };
  Minimized smallest = failure.departure.is_race()
                           ? minimize_race(failure.scenario, failure.verdict, quick(), is_same)
                           : minimize(failure.scenario, failure.verdict, profile(), check,
                                      {course.keeps_symptom, course.enough});
  was_shrunk_ = smallest.executions != 0;
  return Failure::of(std::move(smallest.scenario), std::move(smallest.verdict), profile(),
                     failure.is_after_excused);
}

} // namespace sendcheck::fuzz
