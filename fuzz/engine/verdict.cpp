#include "fuzz/engine/verdict.h"

#include "reference/threads/history.h"
#include "reference/threads/oracle.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/errors.h"

#include <algorithm>
#include <array>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

Symptom classify(const Event& expected, const Event& actual) {
  const auto either = [&](auto test) { return test(expected) || test(actual); };
  if (actual.kind == Event::Kind::wrong_argument) {
    return Symptom::wrong_argument;
  }
  if (expected.is_entry() && actual.is_entry() && expected.selector == actual.selector &&
      expected.resolving == actual.resolving && expected.self == actual.self) {
    return Symptom::wrong_method;
  }
  if (either([](const Event& event) { return event.selector == initialize_selector; })) {
    return Symptom::wrong_initialize;
  }
  if (either([](const Event& event) { return event.resolving != no_selector; })) {
    // A resolver in place of a method, or the reverse, is a lookup that went wrong.
    const bool method_involved = either([&](const Event& event) {
      return event.kind == Event::Kind::entered && event.resolving == no_selector &&
             (event.selector == expected.resolving || event.selector == actual.resolving);
    });
    return method_involved ? Symptom::wrong_method : Symptom::wrong_resolver;
  }
  if (expected.is_entry()) {
    return actual.is_entry() ? Symptom::wrong_receiver : Symptom::no_call;
  }
  if (actual.is_entry()) {
    return Symptom::extra_call;
  }
  const bool is_old_value =
      expected.kind == Event::Kind::old_imp || expected.kind == Event::Kind::old_class;
  return is_old_value ? Symptom::wrong_return : Symptom::wrong_answer;
}

// `cut_short` is the run, if it ended in this step.
Verdict departure(std::size_t step, Events wanted, Events got, const Run* cut_short) {
  Verdict verdict{
      .step = step, .expected = {wanted.begin(), wanted.end()}, .actual = {got.begin(), got.end()}};
  verdict.is_cut_short = cut_short != nullptr;
  const std::size_t index = verdict.divergence();
  if (cut_short != nullptr && index == got.size()) {
    verdict.symptom = cut_short->ending == Symptom::none ? Symptom::crash : cut_short->ending;
    verdict.cause = cut_short->cause;
    verdict.place = cut_short->place;
    verdict.is_in_start = !cut_short->has_started;
    verdict.backtrace = cut_short->backtrace;
  } else {
    verdict.symptom = classify(event_at(verdict.expected, index), event_at(verdict.actual, index));
  }
  return verdict;
}

std::string print_outcome(const Names& names, const Action& action, const Trace& step) {
  constexpr std::size_t most_items = 24;
  Outcome outcome = outcome_of(action, step);
  const bool is_long = outcome.size() > most_items;
  outcome.resize(std::min(outcome.size(), most_items), {OutcomeItem::Kind::nil});
  return outcome.empty() ? "(nothing runs)" : print(names, outcome) + (is_long ? " ..." : "");
}

std::string print_schedule(const Scenario& scenario, const Schedule& schedule) {
  std::string text;
  for (const Preemption& preemption : schedule) {
    const Step& step = scenario.steps[preemption.step];
    text += (text.empty() ? "  schedule: thread " : "            thread ") +
            std::to_string(step.thread) + " preempt " + std::to_string(preemption.place) + ": " +
            print(scenario.names, step.action) + '\n';
  }
  return text;
}

Symptom symptom_of(reference::Breach::Kind kind) {
  static constexpr std::array symptoms{Symptom::wrong_method,     Symptom::wrong_receiver,
                                       Symptom::wrong_initialize, Symptom::wrong_resolver,
                                       Symptom::wrong_answer,     Symptom::hang};
  return symptoms.at(index_of(kind));
}

Verdict judge_before_threads(const Scenario& scenario, const reference::Profile& profile,
                             const Run& run) {
  const Scenario before = first_steps(scenario, first_block(scenario));
  const Events events = Events(run.trace).first(events_in_steps(run.trace, before.steps.size()));
  Verdict verdict = judge(before, profile, reference::predict(before, profile),
                          {.trace = {events.begin(), events.end()},
                           .ending = run.ending,
                           .cause = run.cause,
                           .place = run.place,
                           .has_started = run.has_started,
                           .backtrace = run.backtrace});
  return verdict.step < before.steps.size() ? verdict : Verdict{};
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
    verdict = {.symptom = symptom_of(breach->kind),
               .step = breach->step,
               .account = breach->account,
               .breach = breach->how};
  } else if (run.ending != Symptom::none && count(Event::Kind::stuck) == 0) {
    // A block's events are kept only once it has ended, so this is its first step.
    verdict = {run.ending, run.cause, count(Event::Kind::end_of_step)};
    verdict.place = run.place;
    verdict.is_in_start = !run.has_started;
    verdict.account = run.ending == Symptom::hang ? "the runtime hangs"
                                                  : "the runtime crashes (" + run.cause + ')';
    if (verdict.step < scenario.steps.size() && scenario.steps[verdict.step].thread != 0) {
      verdict.account += " in the block that starts here";
    }
  } else {
    return {};
  }
  verdict.stop = run.stop;
  verdict.history = run.trace;
  verdict.schedule = run.schedule;
  verdict.backtrace = verdict.is_fatal() ? run.backtrace : "";
  const std::string timeline = reference::print_timeline(scenario, run.trace);
  verdict.account += '\n' + (timeline.empty() ? "" : "  history:\n" + timeline);
  return verdict;
} catch (const std::length_error& error) {
  throw EnvironmentError(error.what());
}

} // namespace

std::string_view name_of(Symptom symptom) {
  static constexpr std::array names{
      "none",           "wrong-method",   "wrong-receiver", "wrong-initialize",
      "wrong-resolver", "wrong-answer",   "wrong-return",   "no-call",
      "extra-call",     "wrong-argument", "crash",          "hang"};
  static_assert(names.size() == index_of(Symptom::hang) + 1);
  return names.at(index_of(symptom));
}

std::size_t Verdict::divergence() const {
  const auto ends = std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end());
  return static_cast<std::size_t>(ends.first - expected.begin());
}

Verdict judge(const Scenario& scenario, const reference::Profile& profile,
              const reference::Prediction& prediction, const Run& run, const Overlook& overlook) {
  if (is_concurrent(scenario)) {
    return judge_threads(scenario, profile, run);
  }
  if (run.ending == Symptom::none && run.trace == prediction.trace) {
    return {};
  }
  const bool has_choices = prediction.certain < prediction.trace.size();
  reference::Prediction settled;
  if (has_choices) {
    settled = reference::predict(scenario, profile, nullptr, run.trace);
  }
  const reference::Prediction& model = has_choices ? settled : prediction;
  std::size_t agreed = 0; // Of the model's events.
  Events actual = run.trace;
  for (std::size_t step = 0; step < scenario.steps.size(); ++step) {
    if (has_choices && step == model.defined_steps) {
      return {}; // The runtime's lawful choice led to a step that has no meaning.
    }
    const std::size_t remaining = actual.size();
    Events expected = Events(model.trace).subspan(agreed);
    const Events wanted = take_step(expected);
    const Events got = take_step(actual);
    const bool finished = got.size() < remaining;
    const Events lead = Events(model.trace).first(agreed);
    agreed += wanted.size() + 1;
    if (finished && std::ranges::equal(wanted, got)) {
      continue;
    }
    Verdict verdict = departure(step, wanted, got, finished ? nullptr : &run);
    if (has_choices) {
      verdict.lead.assign(lead.begin(), lead.end());
    }
    if (!overlook || !overlook(verdict) || !finished) {
      return verdict;
    }
    if (has_choices) {
      // The record that settles later choices must line up with the model's events again.
      Trace record = model.trace;
      record.resize(agreed, {Event::Kind::end_of_step});
      record.insert(record.end(), actual.begin(), actual.end());
      settled = reference::predict(scenario, profile, nullptr, record);
      agreed = events_in_steps(settled.trace, step + 1);
    }
  }
  // Every step agreed, so any fault lies in taking the classes down again.
  Verdict last{
      .symptom = run.ending, .cause = run.cause, .step = scenario.steps.size(), .place = run.place};
  last.backtrace = run.backtrace;
  if (last.failed() && overlook) {
    overlook(last);
  }
  return last;
}

std::string describe_actual(const Names& names, const Verdict& verdict) {
  return !verdict.account.empty()           ? verdict.account.substr(0, verdict.account.find('\n'))
         : verdict.symptom == Symptom::hang ? "the runtime hangs"
         : verdict.symptom == Symptom::crash
             ? "the runtime crashes (" + verdict.cause + ')'
             : scenario::describe(names, event_at(verdict.actual, verdict.divergence()));
}

std::string describe(const Scenario& scenario, const Verdict& verdict) {
  const Names& names = scenario.names;
  if (verdict.step >= scenario.steps.size()) {
    return "  " + describe_actual(names, verdict) + ", outside any step that could be traced\n" +
           verdict.backtrace;
  }
  if (!verdict.account.empty()) {
    Step step = scenario.steps[verdict.step];
    step.expected.reset();
    const bool is_explored = verdict.stop != no_stop && explored_step(scenario) != nullptr;
    return "  step:     " + print(names, step) + '\n' +
           (is_explored ? "  schedule: stop " + std::to_string(verdict.stop) + '\n' : "") +
           print_schedule(scenario, verdict.schedule) + "  fault:    " + verdict.account +
           verdict.backtrace;
  }
  const Action& action = scenario.steps[verdict.step].action;
  const std::size_t index = verdict.divergence();
  return "  step:     " + print(names, action) +
         "\n  model:    " + print_outcome(names, action, verdict.expected) +
         "\n  runtime:  " + print_outcome(names, action, verdict.actual) +
         "\n  expected: " + scenario::describe(names, event_at(verdict.expected, index)) +
         "\n  got:      " + describe_actual(names, verdict) + '\n' +
         (verdict.place.empty() ? "" : "  place:    " + verdict.place.front() + '\n') +
         verdict.backtrace;
}

} // namespace sendcheck::fuzz
