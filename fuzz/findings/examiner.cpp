#include "fuzz/findings/examiner.h"

#include "fuzz/minimize/minimizer.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

void note(EntryId entry, Examination& result) {
  if (entry == found_now) {
    result.is_repeat = true;
  } else if (!result.entry) {
    result.entry = entry;
  }
}

std::uint64_t count_agreed(const Run& run, const Verdict& first_departure) {
  const Events agreed = Events(run.trace).first(
      first_departure.failed() ? events_in_steps(run.trace, first_departure.step)
                               : run.trace.size());
  return static_cast<std::uint64_t>(std::ranges::count_if(
      agreed, [](const Event& event) { return event.kind != Event::Kind::end_of_step; }));
}

/// `takes_its_kind` also drops the later steps with the same keyword.
void drop_step(Scenario& scenario, std::size_t index, bool takes_its_kind,
               const reference::Profile& profile) {
  const auto dropped = scenario.steps.begin() + static_cast<std::ptrdiff_t>(index);
  const Step step = std::move(*dropped);
  const auto later = scenario.steps.erase(dropped);
  if (takes_its_kind) {
    const auto is_of_kind = [&](const Step& any) {
      return keyword(any.action) == keyword(step.action);
    };
    scenario.steps.erase(std::remove_if(later, scenario.steps.end(), is_of_kind),
                         scenario.steps.end());
  }
  reference::drop_undefined_steps(scenario, profile);
}

// The same kind of race, in which fewer kinds of step may take part.
bool is_same_race(const Departure& smaller, const Departure& start) {
  return smaller.is_race() && smaller.how == start.how && smaller.signal == start.signal &&
         std::ranges::includes(start.steps, smaller.steps) &&
         std::ranges::includes(start.marks, smaller.marks) &&
         (smaller.history & ~start.history & ~Traits{attach}) == 0 &&
         is_shared_place(smaller.place, start.place);
}

// What a stray read finds depends on the heap, and the two builds run in different processes.
// Longer names move the heap about, and change nothing that the rules speak of.
bool is_shared_in_another_layout(Bench& bench, const Scenario& scenario,
                                 const reference::Prediction& prediction, const Verdict& verdict) {
  constexpr std::array<std::size_t, 6> paddings{200, 13, 29, 45, 77, 125};
  if (verdict.symptom == Symptom::hang || verdict.is_in_start) {
    return false;
  }
  return std::ranges::any_of(paddings, [&](std::size_t padding) {
    Scenario moved = scenario;
    for (std::string& name : moved.names.classes) {
      name.append(name.size() + padding <= limits::name_bytes ? padding : 0, '_');
    }
    const Run old = bench.baseline()->run_once(moved, prediction, {.is_whole = true});
    bool is_shared = shares(old, verdict, scenario.steps.size());
    // Or both builds now go wrong in that step in one way.
    if (!is_shared && verdict.is_fatal()) {
      const Run run = bench.quick().run_once(moved, prediction, {.is_whole = true});
      judge(moved, bench.profile(), prediction, run, [&](const Verdict& other) {
        is_shared = other.step == verdict.step && other.symptom != Symptom::hang &&
                    shares(old, other, scenario.steps.size());
        return other.step < verdict.step;
      });
    }
    return is_shared;
  });
}

} // namespace

Examination Examiner::examine(const Scenario& whole, const Manner& manner) {
  constexpr std::size_t most_single_drops = 6;
  if (manner.is_search) {
    recognizer_.allow_for_scenario();
  }
  Examination result;
  std::optional<Scenario> rest;
  for (std::size_t round = 0; !(rest ? *rest : whole).steps.empty(); ++round) {
    const Scenario& scenario = rest ? *rest : whole;
    const Obstacle obstacle =
        is_concurrent(scenario)
            ? compare_schedules(scenario, manner, result)
            : compare_steps(scenario, round == 0 ? manner : Manner{}, bench_.quick(), result);
    const bool is_lengthy = manner.is_search && round >= most_single_drops;
    if (!obstacle || *obstacle >= scenario.steps.size() || (is_lengthy && result.is_repeat)) {
      break;
    }
    drop_step(rest ? *rest : rest.emplace(whole), *obstacle, is_lengthy, bench_.profile());
  }
  return result;
}

bool Examiner::is_fixed(const Scenario& scenario) {
  const Verdict verdict =
      bench_.baseline() != nullptr ? check_schedules(*bench_.baseline(), scenario) : Verdict{};
  return verdict.failed() && !verdict.is_in_start;
}

Examiner::Obstacle Examiner::compare_steps(const Scenario& scenario, const Manner& manner,
                                           Runner& runner, Examination& result) {
  const reference::Profile& profile = bench_.profile();
  std::optional<reference::Prediction> own;
  const reference::Prediction& prediction =
      manner.prediction != nullptr ? *manner.prediction
                                   : own.emplace(reference::predict(scenario, profile));
  const bool may_excuse = !recognizer_.empty() || bench_.baseline() != nullptr;
  const Run run = runner.run_once(scenario, prediction,
                                  {.counters = manner.counters,
                                   .is_whole = may_excuse,
                                   .least_patience = manner.least_patience});
  result.agreed += count_agreed(run, judge(scenario, profile, prediction, run));

  std::optional<Run> old;
  Verdict mended; // The baseline's first departure that this build does not share.
  if (Runner* const baseline = bench_.baseline()) {
    old = baseline->run_once(scenario, prediction,
                             {.is_whole = true,
                              .least_patience = manner.least_patience,
                              .expects_hang = run.ending == Symptom::hang});
    judge(scenario, profile, prediction, *old, [&](const Verdict& verdict) {
      mended = old->has_started && !shares(run, verdict, scenario.steps.size()) ? verdict : mended;
      return !mended.failed();
    });
  }

  Obstacle obstacle;
  bool is_after_excused = false;
  bool is_settled = true; // Up to and including the mended step.
  judge(scenario, profile, prediction, run, [&](const Verdict& verdict) {
    obstacle = verdict.step;
    if (old && shares(*old, verdict, scenario.steps.size())) {
      result.is_old = is_after_excused = true;
      obstacle = verdict.is_cut_short ? obstacle : std::nullopt;
      return true;
    }
    if (old && is_shared_in_another_layout(bench_, scenario, prediction, verdict)) {
      result.is_old = true;
      return false; // The two builds have parted, so the rest is run again without this step.
    }
    is_settled = is_settled && verdict.step > mended.step;
    Failure failure = Failure::of(scenario, verdict, profile, is_after_excused);
    if (mended.failed() && mended.step < verdict.step &&
        fails_alike_without(failure, mended.step)) {
      obstacle = mended.step; // It kept the baseline from showing whether it has this failure too.
      return false;
    }
    if (verdict.symptom == Symptom::hang && &runner != &bench_.patient() &&
        !recognizer_.is_resembled(failure.departure)) {
      // A patient run of a true hang is slow, and is spared if that proves to be a known one.
      if (manner.least_patience < searching_patience) {
        obstacle = compare_steps(scenario, {.least_patience = searching_patience}, runner, result);
      } else if (Examination trial = result; may_excuse && settle(failure, trial)) {
        result = std::move(trial);
      } else {
        obstacle = compare_steps(scenario, {}, bench_.patient(), result);
      }
      return false;
    }
    const bool is_excused = settle(std::move(failure), result);
    is_after_excused = is_excused && !verdict.is_cut_short &&
                       verdict.step < scenario.steps.size() && is_harmless(scenario, verdict);
    obstacle = is_excused && !is_after_excused ? obstacle : std::nullopt;
    return is_after_excused;
  });
  result.is_fixed =
      result.is_fixed || (mended.failed() && is_settled && (!obstacle || *obstacle >= mended.step));
  return obstacle;
}

bool Examiner::fails_alike_without(const Failure& failure, std::size_t step) {
  Scenario shorter = failure.scenario;
  drop_step(shorter, step, false, bench_.profile());
  return !shorter.steps.empty() && bench_.fails_alike(shorter, failure.departure);
}

bool Examiner::settle(Failure failure, Examination& result) {
  if (wild_.contains(failure.departure) && bench_.is_wild_in_baseline(failure)) {
    return result.is_old = true; // That spares the shrinking.
  }
  // A runtime that does not start has had nothing checked, whatever is known of it.
  const std::optional<EntryId> listed = recognizer_.first_resembled(failure.departure);
  auto recognized = failure.verdict.is_in_start && listed != found_now
                        ? std::variant<EntryId, Failure>(failure)
                        : recognizer_.recognize(failure);
  if (const auto* entry = std::get_if<EntryId>(&recognized)) {
    note(*entry, result);
    return true;
  }
  if (bench_.is_wild_in_baseline(std::get<Failure>(recognized))) {
    wild_.insert(failure.departure);
    return result.is_old = true;
  }
  result.seen = std::move(failure);
  result.novel = std::get<Failure>(std::move(recognized));
  return false;
}

Examiner::Obstacle Examiner::compare_schedules(const Scenario& scenario, const Manner& manner,
                                               Examination& result) {
  const reference::Profile& profile = bench_.profile();
  Scenario before = first_steps(scenario, first_block(scenario));
  reference::drop_undefined_steps(before, profile);
  if (!before.steps.empty()) {
    // The oracle needs the steps before the block to agree, so even a harmless departure must go.
    if (const auto first = bench_.try_once(before, {any_departure}, bench_.quick())) {
      compare_steps(before, {}, bench_.quick(), result);
      return result.novel ? Obstacle{} : first->verdict.step;
    }
  }

  Obstacle obstacle;
  std::set<Departure> settled;
  const Overlook overlook = [&](const Verdict& verdict) {
    Failure race = Failure::of(scenario, verdict, profile);
    if (settled.contains(race.departure)) {
      return true;
    }
    race.scenario = as_it_failed(std::move(race.scenario), verdict);
    if (verdict.symptom == Symptom::hang && !recognizer_.is_resembled(race.departure) &&
        !check_schedules(bench_.patient(), race.scenario).failed()) {
      return true; // A short patience ran out, and a longer one did not.
    }
    settled.insert(race.departure);
    obstacle = find_serial_cause(race, false, result);
    return !obstacle && !result.novel && settle_race(std::move(race), result);
  };
  const Run run = run_schedules(bench_.quick(), scenario, reference::predict(scenario, profile),
                                {manner.choose, {}, overlook, manner.plan});
  result.agreed += settled.empty() ? run.trace.size() : 0;
  if (!manner.is_search && !result.has_failed()) {
    result.is_fixed = is_fixed(scenario);
  }
  return result.novel ? Obstacle{} : obstacle;
}

// A defect that needs no threads is reported without them.
Examiner::Obstacle Examiner::find_serial_cause(const Failure& race, bool is_minimal,
                                               Examination& result) {
  for (const Scenario& order : serial_orders(race.scenario, bench_.profile())) {
    const auto serial = bench_.try_once(order, {any_departure}, bench_.quick());
    if (!serial || serial->verdict.step >= order.steps.size()) {
      continue;
    }
    const std::size_t step = order.steps[serial->verdict.step].position.line;
    // Minimizing may have brought in a serial defect that has nothing to do with the race.
    const bool is_same_step =
        race.departure.is_fatal() ? serial->departure.is_fatal() : step == race.verdict.step;
    if (!is_minimal || is_same_step) {
      compare_steps(order, {}, bench_.quick(), result);
      return step;
    }
  }
  return {};
}

bool Examiner::settle_race(Failure failure, Examination& result) {
  const Departure& start = failure.departure;
  const Schedule& schedule = failure.verdict.schedule;
  const std::pair key(start, schedule.empty() ? 0 : schedule.front().site);
  if (old_races_.contains(key)) {
    return result.is_old = true;
  }
  // Two builds are mostly alike, so the same schedule and its neighbours are worth a try.
  const StopChoice nearby = [&](std::span<const std::uint32_t> path) {
    std::vector<std::uint32_t> stops = every_stop(path);
    std::erase_if(stops, [own = failure.verdict.stop](auto stop) {
      return stop + 24 < own || stop > own + 24;
    });
    return stops;
  };
  if (is_scheduled(failure.scenario) &&
      baseline_shares_race(
          failure, has_stop(failure.scenario) ? with_any_stop(failure.scenario) : failure.scenario,
          nearby)) {
    return result.is_old = true;
  }
  std::optional<EntryId> entry = recognizer_.presume(start);
  if (entry) {
    note(*entry, result);
    return true;
  }
  Failure minimal =
      bench_.shrink(failure, {[&](const Departure& any) { return is_same_race(any, start); }});
  const bool was_shrunk = bench_.was_shrunk();
  if (find_serial_cause(minimal, true, result)) {
    return !result.novel;
  }
  // A stop counts the instructions of one build, so the baseline is tried at each of its own.
  if (baseline_shares_race(minimal, with_any_stop(minimal.scenario), every_instruction_first)) {
    old_races_.insert(key);
    return result.is_old = true;
  }
  entry = recognizer_.entry_of_minimal(minimal);
  // A race that does not fail again cannot be shrunk. Its looks must then do.
  if (!entry && recognizer_.is_resembled(start) &&
      (!was_shrunk || !is_scheduled(minimal.scenario))) {
    entry = recognizer_.first_resembled(start);
  }
  if (entry) {
    recognizer_.remember(start, *entry);
    note(*entry, result);
    return true;
  }
  result.novel = was_shrunk ? minimal : repeatable_kin(failure).value_or(minimal);
  result.seen = std::move(failure);
  return false;
}

// Threads that wait for the stopped one go on together, and may then race each other by luck.
// Stopping one of them instead gives a finding that replays. It may be another race, so it only
// stands in for this one if it is new too.
std::optional<Failure> Examiner::repeatable_kin(const Failure& race) {
  for (const Scenario& moved : with_later_stops(race.scenario)) {
    const Overlook is_another = [&](const Verdict& verdict) {
      const Departure other = read_departure(moved, verdict, bench_.profile());
      return !other.is_race() || other.how != race.departure.how;
    };
    const Verdict verdict =
        check_schedules(bench_.quick(), moved, {each_instruction_once, {}, is_another});
    if (verdict.failed() && verdict.stop != no_stop) {
      Examination own;
      settle_race(Failure::of(moved, verdict, bench_.profile()), own);
      return own.novel && own.novel->departure.is_race() ? own.novel : std::nullopt;
    }
  }
  return {};
}

bool Examiner::baseline_shares_race(const Failure& race, const Scenario& schedules,
                                    const StopChoice& choose) {
  if (bench_.baseline() == nullptr) {
    return false;
  }
  const Overlook is_another = [&](const Verdict& verdict) {
    const Departure old = read_departure(schedules, verdict, bench_.profile());
    // What a thread finds in freed memory may crash one build and mislead the other. A crash is
    // placed at the start of its block, so the two must at least share that.
    const std::size_t crashed =
        verdict.symptom == Symptom::crash ? verdict.step : race.verdict.step;
    const std::size_t misled = verdict.step + race.verdict.step - crashed;
    const bool is_wild =
        (verdict.symptom == Symptom::crash) != (race.verdict.symptom == Symptom::crash) &&
        race.verdict.symptom != Symptom::hang && verdict.symptom != Symptom::hang &&
        old.is_race() && misled - crashed < block_from(schedules, crashed).size();
    return verdict.is_in_start ||
           (!is_wild && (verdict.step != race.verdict.step || !is_same_race(old, race.departure)));
  };
  return check_schedules(*bench_.baseline(), schedules, {choose, {}, is_another}).failed();
}

} // namespace sendcheck::fuzz
