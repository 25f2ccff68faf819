#include "fuzz/findings/departure.h"

#include "scenario/parts.h"
#include "scenario/threads.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// Steps that go through the same code in a runtime race alike.
Words kinds_of(const Action& action) {
  const Facts& facts = facts_of(action);
  Words kinds;
  for (const auto& [applies, kind] : {std::pair(facts.is_message(), "lookup"),
                                      {facts.has(attaches), "attach"},
                                      {facts.has(swizzles), "swizzle"}}) {
    if (applies) {
      kinds.emplace(kind);
    }
  }
  return kinds.empty() ? Words{std::string(facts.keyword)} : kinds;
}

/// Notes whether any class has its first message in a block.
class FirstMessages final : public reference::Observer {
public:
  bool seen = false;

  void step_started(const Step& step, const Action& /*action*/) override {
    is_in_block_ = depth_++ == 0 ? step.thread != 0 : is_in_block_;
  }
  void step_ended() override { --depth_; }
  void initialization_started(const reference::Class& /*initialized*/) override {
    seen = seen || is_in_block_;
  }

private:
  std::size_t depth_ = 0;
  bool is_in_block_ = false;
};

} // namespace

Departure read_race(const Scenario& scenario, const Verdict& verdict,
                    const reference::Profile& profile) {
  const bool is_traced = !verdict.breach.empty();
  Departure race{std::string(is_traced ? verdict.breach : name_of(verdict.symptom))};
  race.history = traits_of(scenario, profile).all & traits_of_a_race;
  FirstMessages first_messages;
  predict(scenario, profile, &first_messages);
  if (first_messages.seen) {
    race.marks.emplace("first-message");
  }
  if (is_traced) {
    race.steps = kinds_of(scenario.steps[verdict.step].action);
  }
  if (!is_scheduled(scenario)) {
    race.marks.emplace(unscheduled);
  }
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    if (scenario.steps[index].stop == no_stop &&
        std::ranges::count(verdict.schedule, index, &Preemption::step) == 0) {
      continue;
    }
    for (const std::string& kind : kinds_of(scenario.steps[index].action)) {
      race.marks.insert("stopped-" + kind);
    }
    if (verdict.step >= scenario.steps.size() || scenario.steps[verdict.step].thread == 0) {
      race.marks.emplace("after-the-block");
    } else if (is_traced) {
      race.marks.emplace(index == verdict.step ? "in-stopped-step" : "in-other-step");
    }
  }
  return race;
}

} // namespace sendcheck::fuzz
