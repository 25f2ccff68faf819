#include "fuzz/findings/recognizer.h"

#include "scenario/parts.h"

#include "fuzz/findings/probes.h"

#include <algorithm>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

void Recognizer::add(const Form& form, EntryId entry) {
  // In front, so that a failure that resembles both a new defect and a known one counts as new.
  listed_.insert(entry == found_now ? listed_.begin() : listed_.end(), {form, entry});
}

void Recognizer::allow_for_scenario() {
  // By then most ways in which the listed defects show have been met, and are remembered.
  constexpr std::uint64_t first_scenarios = 6000;
  ++scenarios_;
  allowance_ =
      allowance_.value_or(0) + (scenarios_ <= first_scenarios || scenarios_ % 8 == 0 ? 1 : 0);
}

Recognizer::Suspects Recognizer::resembled_by(const Departure& departure) const {
  Suspects suspects;
  for (const Listed& listed : listed_) {
    if (listed.form.is_resembled_by(departure, bench_.code())) {
      suspects.push_back(&listed);
    }
  }
  return suspects;
}

bool Recognizer::is_resembled(const Departure& departure) const {
  return !resembled_by(departure).empty();
}

std::optional<EntryId> Recognizer::first_resembled(const Departure& departure) const {
  const Suspects suspects = resembled_by(departure);
  return suspects.empty() ? std::nullopt : std::optional(suspects.front()->entry);
}

bool Recognizer::is_newly_known(const Departure& departure, const Departure& start) const {
  return std::ranges::any_of(resembled_by(departure), [&](const Listed* listed) {
    return listed->entry != found_now && !listed->form.is_resembled_by(start, bench_.code());
  });
}

Bench::Course Recognizer::course_for(Wanted wanted) const {
  return {std::move(wanted), [this](const Departure& other) { return is_resembled(other); }};
}

const Recognizer::Listed* Recognizer::exact_among(const Suspects& suspects,
                                                  const Failure& failure) const {
  const Traits needs = needs_of(failure.scenario, failure.verdict, bench_.profile());
  const auto exact = std::ranges::find_if(suspects, [&](const Listed* listed) {
    return listed->form.has_needs(needs) &&
           listed->form.is_resembled_by(failure.departure, bench_.code());
  });
  return exact == suspects.end() ? nullptr : *exact;
}

std::optional<EntryId> Recognizer::entry_of_minimal(const Failure& minimal) const {
  const Listed* exact = exact_among(resembled_by(minimal.departure), minimal);
  return exact == nullptr ? std::nullopt : std::optional(exact->entry);
}

std::optional<EntryId> Recognizer::presume(const Departure& departure) const {
  constexpr std::uint64_t advance = 1500;
  if (!allowance_) {
    return {};
  }
  if (const auto shown = shown_.find(departure); shown != shown_.end()) {
    return departure.is_race() || spent_ > *allowance_ / 4 ? std::optional(shown->second)
                                                           : std::nullopt;
  }
  if (departure.is_race() || spent_ <= advance + *allowance_) {
    return {};
  }
  // A form that needs a large scenario is resembled by many failures that it does not explain.
  const Suspects suspects = resembled_by(departure);
  const auto plain = std::ranges::find_if(suspects, [](const Listed* listed) {
    return listed->entry == found_now || !listed->form.fits_unminimized();
  });
  return plain == suspects.end() ? std::nullopt : std::optional((*plain)->entry);
}

std::variant<EntryId, Failure> Recognizer::recognize(const Failure& failure) {
  if (const std::optional<EntryId> entry = presume(failure.departure)) {
    return *entry;
  }
  const std::uint64_t before = bench_.effort();
  std::variant<EntryId, Failure> result = identify(bench_.isolate(failure));
  if (const auto* entry = std::get_if<EntryId>(&result)) {
    spent_ += bench_.effort() - before;
    remember(failure.departure, *entry);
  } else {
    shown_.erase(failure.departure);
  }
  return result;
}

std::variant<EntryId, Failure> Recognizer::identify(const Failure& failure) {
  const Departure& start = failure.departure;
  if (const auto entry = shrink_towards(resembled_by(start), failure)) {
    return *entry;
  }
  Bench::Course course = course_for([&](const Departure& departure) {
    return departure.how == start.how && departure.signal == start.signal &&
           std::ranges::includes(start.steps, departure.steps) &&
           std::ranges::includes(start.marks, departure.marks) &&
           is_shared_place(departure.place, start.place) && !is_newly_known(departure, start);
  });
  course.avoids_old = true;
  Failure minimal = bench_.shrink(failure, course);
  if (const Listed* exact = exact_among(resembled_by(start), minimal)) {
    return exact->entry;
  }
  if (const std::optional<EntryId> cause = find_cause(minimal, start)) {
    return *cause;
  }
  // What the failure did without is no part of its form.
  minimal.departure.history &= start.history;
  return minimal;
}

std::optional<EntryId> Recognizer::shrink_towards(const Suspects& suspects,
                                                  const Failure& failure) {
  if (suspects.empty()) {
    return {};
  }
  Bench::Course course = course_for([&](const Departure& departure) {
    return std::ranges::any_of(suspects, [&](const Listed* listed) {
      return listed->form.is_resembled_by(departure, bench_.code());
    });
  });
  // By then the halving passes have shown that it must stay large, and the rest would take minutes.
  constexpr std::uint64_t effort_for_large = 400;
  const std::uint64_t start = bench_.effort();
  course.enough = [&](const Scenario& scenario, const Verdict& verdict) {
    const bool stays_large =
        bench_.effort() - start > effort_for_large && count_steps(scenario) > 128;
    const Traits needs = needs_of(scenario, verdict, bench_.profile());
    return std::ranges::any_of(suspects, [&](const Listed* listed) {
      return (listed->form.fits_unminimized() ? stays_large && listed->form.has_needs(needs)
                                              : listed->form.has_just(needs)) &&
             listed->form.is_resembled_by(read_departure(scenario, verdict, bench_.profile()),
                                          bench_.code());
    });
  };
  const Failure near = bench_.shrink(failure, course);
  if (const Listed* exact = exact_among(suspects, near)) {
    return exact->entry;
  }
  // A failure that depends on what stray memory holds cannot be shrunk. Its looks must then do.
  if (!bench_.try_once(near.scenario, course, bench_.quick())) {
    return suspects.front()->entry;
  }
  return {};
}

// The minimal scenario holds nothing that its failure can spare. If a listed defect has left its
// classes wrong, the model no longer says what is right.
std::optional<EntryId> Recognizer::find_cause(const Failure& minimal, const Departure& start) {
  const Wanted is_alike = [&](const Departure& first) { return first.how == start.how; };
  // After a harmless departure, that is what a probe would show.
  if (empty() || minimal.verdict.is_in_start ||
      (minimal.is_after_excused &&
       !bench_.try_once(minimal.scenario, {is_alike}, bench_.quick()))) {
    return {};
  }
  for (Probe& probe : probes_for(minimal, start, bench_.profile())) {
    const std::size_t steps = probe.scenario.steps.size();
    reference::make_defined(probe.scenario, bench_.profile());
    const auto failure = probe.scenario.steps.size() == steps
                             ? bench_.try_once(probe.scenario, {any_departure}, bench_.quick())
                             : std::nullopt;
    if (!failure || (probe.must_fail_last && failure->verdict.step + 1 != steps)) {
      continue;
    }
    Suspects suspects = resembled_by(failure->departure);
    std::erase_if(suspects, [&](const Listed* listed) {
      return !listed->form.is_about_classes() || !probe.admits(listed->form);
    });
    if (const auto cause = shrink_towards(suspects, *failure)) {
      return cause;
    }
  }
  return {};
}

Failure Recognizer::simplify(const Failure& novel) {
  Bench::Course course = course_for([&](const Departure& departure) {
    return are_akin(departure, novel.departure) ? !is_newly_known(departure, novel.departure)
                                                : !is_resembled(departure);
  });
  course.avoids_old = course.keeps_symptom = true;
  Failure simplest = bench_.shrink(novel, course);
  const std::optional<EntryId> entry = entry_of_minimal(simplest);
  return entry && *entry != found_now ? novel : simplest;
}

} // namespace sendcheck::fuzz
