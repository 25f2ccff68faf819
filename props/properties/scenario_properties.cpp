// Generators of whole scenarios: any that can be written, and those that can be run.
#include "props/properties/catalog.h"

#include "fuzz/engine/execution.h"
#include "props/properties/for_all.h"
#include "props/properties/round_trip.h"
#include "props/properties/steps.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <algorithm>

namespace sendcheck::props {

using namespace scenario;

namespace {

void append_to_body(Scenario& scenario, ImpId imp, const Action& action) {
  auto body = std::ranges::find(scenario.bodies, imp, &Body::imp);
  if (body == scenario.bodies.end()) {
    body = scenario.bodies.insert(body, {imp, {}});
  }
  body->steps.push_back({action});
}

// Adds one step to a scenario. The executor runs whole scenarios, comparing each step with the
// model, so a command needs no `run` of its own.
struct AddStep final : rc::state::Command<Scenario, fuzz::Adapter> {
  explicit AddStep(Vocabulary vocabulary) {
    vocabulary.in_body = vocabulary.classes > 0 && choose(6) == 5;
    if (vocabulary.in_body) {
      body_of = id_at<ImpId>(choose(vocabulary.imps));
    }
    step.action = choose_action(choose, vocabulary);
  }

  void checkPreconditions(const Scenario& before) const override {
    RC_PRE(reference::predict(nextState(before), {}).undefined.empty());
  }

  void apply(Scenario& scenario) const override {
    if (body_of == no_imp) {
      scenario.steps.push_back(step);
    } else {
      append_to_body(scenario, body_of, step.action);
    }
  }

  Step step;
  ImpId body_of = no_imp;
};

rc::Gen<Scenario> writable_scenarios() {
  static constexpr Vocabulary vocabulary{.classes = 3, .selectors = 4, .imps = 3};
  const auto addition = rc::gen::exec([] {
    AddStep command(vocabulary);
    if (command.body_of == no_imp && choose(3) == 2) {
      command.step.expected = choose_outcome(choose, vocabulary);
    }
    return command;
  });
  return rc::gen::exec([addition] {
    Scenario scenario;
    for (const AddStep& command : *rc::gen::container<std::vector<AddStep>>(addition)) {
      command.apply(scenario);
    }
    scenario.names = choose_names(choose, vocabulary);
    return as_written(std::move(scenario));
  });
}

rc::Gen<Scenario> runnable_scenarios() {
  static constexpr Vocabulary largest{.classes = 8, .selectors = 16, .imps = 6};
  const auto next_command = [](const Scenario& state) {
    Vocabulary vocabulary = largest;
    vocabulary.classes = 0;
    for (const Step& step : state.steps) {
      if (const ClassId defined = defined_by(step.action); is_named(defined)) {
        vocabulary.classes = std::clamp(index_of(defined) + 1, vocabulary.classes, largest.classes);
      }
    }
    return rc::state::gen::execOneOfWithArgs<AddStep>()(vocabulary);
  };
  // Any names will do, as the finished scenario is renamed.
  const Scenario empty{choose_names([](std::size_t) { return 0U; }, largest), {}, {}};
  return rc::gen::map(rc::state::gen::commands(empty, next_command), [empty](const auto& commands) {
    Scenario scenario = empty;
    for (const auto& command : commands) {
      command->apply(scenario);
    }
    reference::make_defined(scenario, {});
    return scenario;
  });
}

Judgement agrees_with_model(fuzz::Adapter& adapter, const Scenario& scenario) {
  const fuzz::Verdict verdict =
      fuzz::check_in_process(scenario, reference::predict(scenario, adapter.profile()), adapter);
  if (!verdict.failed()) {
    return {};
  }
  return Violation{"the runtime and the model differ: " + std::string(name_of(verdict.symptom)),
                   fuzz::describe(scenario, verdict)};
}

} // namespace

Property print_parse_property() {
  return [](Trial& trial, std::uint64_t seed) {
    for_all(trial, seed, {1000, 20}, writable_scenarios(), [&](const Scenario& scenario) {
      const std::string text = print(scenario);
      return trial.holds(text, [&] { return reads_as(text, scenario); });
    });
  };
}

Property restyle_property() {
  return [](Trial& trial, std::uint64_t seed) {
    const auto restyled = rc::gen::exec([] {
      Scenario scenario = *writable_scenarios();
      const auto choices = *rc::gen::container<std::vector<std::size_t>>(below(60));
      std::string text = restyle(print(scenario), choices);
      return std::pair(std::move(text), std::move(scenario));
    });
    for_all(trial, seed, {1000, 20}, restyled, [&](const std::pair<std::string, Scenario>& both) {
      return trial.holds(both.first, [&] { return reads_as(both.first, both.second); });
    });
  };
}

Property model_property(fuzz::Adapter& adapter) {
  return [&adapter](Trial& trial, std::uint64_t seed) {
    for_all(trial, seed, {1000, 60}, runnable_scenarios(), [&](const Scenario& scenario) {
      return trial.holds(print(scenario), [&] { return agrees_with_model(adapter, scenario); });
    });
  };
}

} // namespace sendcheck::props
