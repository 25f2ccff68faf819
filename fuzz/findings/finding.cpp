#include "fuzz/findings/finding.h"

#include "fuzz/engine/schedules.h"
#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// A finding must pass on a correct runtime. Where the profile gives the failing step an outcome
// other than the rules', no `=>` fits both, and the comparison with the model is left to speak.
void drop_partial_expectation(Scenario& minimal, const Verdict& verdict,
                              const reference::Profile& profile) {
  if (profile.differences.empty() || verdict.step >= minimal.steps.size()) {
    return;
  }
  const Trace by_the_rules = reference::predict(minimal, {}).trace;
  Events rest = Events(by_the_rules).subspan(events_in_steps(by_the_rules, verdict.step));
  Step& failing = minimal.steps[verdict.step];
  if (failing.expected &&
      !satisfies(outcome_of(failing.action, take_step(rest)), *failing.expected)) {
    failing.expected.reset();
  }
}

// Dropping steps leaves classes unmessaged whether or not the failure needs that. It does not, if
// the same step fails in the same way once each class has had a message.
bool fails_after_use(Bench& bench, const Failure& minimal) {
  Scenario used = minimal.scenario;
  used.steps.clear();
  const Method unknown{Side::instance, id_at<SelectorId>(used.names.selectors.size())};
  used.names.selectors.emplace_back("firstMessage");
  std::size_t failing = 0;
  for (std::size_t index = 0; index < minimal.scenario.steps.size(); ++index) {
    failing = index == minimal.verdict.step ? used.steps.size() : failing;
    const Action& action = minimal.scenario.steps[index].action;
    used.steps.push_back({action});
    if (const auto* loaded = std::get_if<LoadClass>(&action)) {
      used.steps.push_back({Send{loaded->target, unknown}});
    }
  }
  if (!reference::predict(used, bench.profile()).undefined.empty() ||
      (traits_of(used, bench.profile()).all & before_use) != 0) {
    return false;
  }
  const Wanted is_alike = [&](const Departure& other) {
    return other.how == minimal.departure.how && are_akin(other, minimal.departure) &&
           std::ranges::includes(other.marks, minimal.departure.marks);
  };
  const auto again = bench.try_once(used, {is_alike, any_departure}, bench.quick());
  return again && again->verdict.step == failing;
}

// A defect of one side only must not excuse the other side, should that go wrong later.
bool fails_on_other_side(Bench& bench, const Failure& minimal) {
  Scenario mirrored = minimal.scenario;
  for_each_step(mirrored, [](Step& step) {
    for_each_part(step.action, [](Method& method) {
      if (!is_hook(method.selector)) {
        method.side = opposite(method.side);
      }
    });
  });
  return !reference::predict(mirrored, bench.profile()).undefined.empty() ||
         bench.fails_alike(mirrored, minimal.departure);
}

} // namespace

Finding Finding::of(Failure minimal, const Form& form) {
  const std::size_t step = minimal.verdict.step;
  return {std::move(minimal.scenario),
          std::move(minimal.verdict),
          {step, 0, {form}},
          Signature::of(form).text()};
}

Form form_of(Bench& bench, const Failure& minimal) {
  Form form = Form::of(minimal, bench.profile());
  if ((form.needs & before_use) != 0 && fails_after_use(bench, minimal)) {
    form.needs &= ~Traits{before_use};
    form.departure.history &= ~Traits{before_use};
  }
  if (form.departure.is_wrong_lookup() &&
      (form.fits_unminimized() || fails_on_other_side(bench, minimal))) {
    form.departure.marks.erase(on_class_side);
    form.departure.marks.erase(on_instance_side);
  }
  return form;
}

std::size_t fewest_steps(Bench& bench, const Failure& failure, const Form& form) {
  if (failure.departure.is_race() || form.fits_unminimized()) {
    return 0;
  }
  const Wanted is_within = [&](const Departure& other) {
    return form.is_resembled_by(other, bench.code()) && other.marks == failure.departure.marks &&
           (other.history & ~failure.departure.history) == 0;
  };
  return count_steps(bench.shrink(failure, {is_within, any_departure}).scenario);
}

void add_other_stops(Bench& bench, const Scenario& race, Record& record) {
  const Scenario open = with_any_stop(race);
  const Overlook note = [&](const Verdict& verdict) {
    if (!verdict.account.empty() && verdict.symptom != Symptom::hang) {
      record.add(Form::of(Failure::of(open, verdict, bench.profile()), bench.profile()));
    }
    return true;
  };
  check_schedules(bench.quick(), open, {each_instruction_once, {}, note, {.most_runs = 300}});
}

Finding distill(Bench& bench, Recognizer& recognizer, const Failure& novel) {
  if (novel.departure.is_race()) {
    Finding finding = Finding::of(novel, Form::of(novel, bench.profile()));
    add_other_stops(bench, novel.scenario, finding.record);
    return finding;
  }
  // What is still this large depends on its size, and another search would double its cost.
  constexpr std::size_t most_steps = 64;
  const Failure simplest =
      count_steps(novel.scenario) > most_steps ? novel : recognizer.simplify(novel);
  Finding finding = Finding::of(simplest, form_of(bench, simplest));
  drop_partial_expectation(finding.minimal, finding.verdict, bench.profile());
  if (!finding.form().is_resembled_by(novel.departure, bench.code()) ||
      !finding.form().has_needs(needs_of(novel.scenario, novel.verdict, bench.profile()))) {
    finding.record.add(form_of(bench, novel));
    finding.variants.push_back(novel.scenario);
  }
  return finding;
}

} // namespace sendcheck::fuzz
