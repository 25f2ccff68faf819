#include "fuzz/execute/journal.h"

#include "fuzz/threads/conductor.h"
#include "fuzz/threads/guest.h"
#include "scenario/threads.h"
#include "support/sanitizer.h"
#include "support/seat.h"

#include <cstdlib>
#include <unistd.h>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// Far more than a lawful run has, and few enough for the recorder.
constexpr std::uint32_t most_events = 60'000;

thread_local const Step* running_step = nullptr;
thread_local Trace* running_events = nullptr;

} // namespace

void Journal::record(Event event) {
  const Stepping stepping(false);
  event.time = ++clock_;
  if (event.time > most_events || running_events == nullptr) {
    std::abort(); // The runtime calls IMPs without end, or on a thread of its own.
  }
  running_events->push_back(event);
}

void Journal::run(const Scenario& scenario, const void* code,
                  const std::function<void(const Action&)>& perform) {
  // ThreadSanitizer would take each turn for a lock, and it sees a race without a stop.
  const bool takes_turns = is_scheduled(scenario) && !sanitizer::watches_threads();
  if (!sanitizer::watches_threads()) {
    watch_meeting_places();
  }
  std::span<const Step> block;
  const Step* const first = &scenario.steps[first_block(scenario)];
  const Stage stage{
      .code = CodeRange::around(code),
      .is_scheduled = takes_turns,
      .is_preempted = takes_turns && is_preempted(scenario),
      .waypoint = recorder_.waypoint(),
      .takes_glimpses = recorder_.takes_glimpses(),
      .patience = recorder_.patience(),
      .clock = clock_,
      .perform =
          [&](std::size_t index) {
            running_step = &block[index];
            running_events = &steps_[index];
            perform(block[index].action);
          },
      .passed =
          [this](std::uint32_t offset) {
            if (running_step->stop == any_stop) {
              recorder_.passed(offset);
            }
          },
      .glimpsed =
          [this](const Glimpse& glimpse) {
            recorder_.glimpsed(glimpse);
            return true;
          },
      .stopped =
          [this](std::uint32_t meeting) {
            running_events->push_back(
                {.kind = Event::Kind::stopped, .time = ++clock_, .detail = meeting});
          },
      .met =
          [&](std::size_t index, std::uint32_t site, Promise promise) {
            recorder_.passed(
                Passage{static_cast<std::uint32_t>(&block[index] - first), site, promise}.word());
          },
      .kept_lock =
          [this] { // Before the event that ends the step.
            running_events->insert(running_events->end() - 1,
                                   {.kind = Event::Kind::keeps_lock, .time = ++clock_});
          },
      .tick = [this] { recorder_.tick(); },
      .stuck =
          [this](const std::string& locks) {
            mark_unfinished_steps();
            hand_over();
            recorder_.give_up(locks);
            if (Seat::own != nullptr) {
              Seat::own->leave();
            }
            _exit(0);
          }};
  for (std::size_t next = first_block(scenario); next < scenario.steps.size();
       next += block.size()) {
    const bool is_on_main_thread = scenario.steps[next].thread == 0;
    block = is_on_main_thread ? std::span(&scenario.steps[next], 1) : block_from(scenario, next);
    steps_.assign(block.size(), {});
    if (is_on_main_thread) {
      stage.perform(0);
    } else {
      conduct(block, stage);
    }
    hand_over();
  }
}

void Journal::mark_unfinished_steps() {
  for (Trace& step : steps_) {
    if (std::ranges::count(step, Event::Kind::began, &Event::kind) >
        std::ranges::count(step, Event::Kind::ended, &Event::kind)) {
      step.push_back({.kind = Event::Kind::stuck, .time = ++clock_});
    }
  }
}

void Journal::hand_over() {
  for (const Trace& step : steps_) {
    for (const Event& event : step) {
      recorder_.record(event);
    }
    recorder_.record({Event::Kind::end_of_step});
  }
}

} // namespace sendcheck::fuzz
