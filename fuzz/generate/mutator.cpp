#include "fuzz/generate/mutator.h"

#include "fuzz/generate/motifs.h"
#include "reference/model/predict.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

template <class Id>
void shift(Id& id, std::size_t offset) {
  id = is_named(id) ? id_at<Id>(index_of(id) + offset) : id;
}

void ask_for_preemptions(Scenario& scenario) {
  const std::size_t first = first_block(scenario);
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    scenario.steps[index].explores_preemptions = index == first;
  }
}

} // namespace

Scenario generate(Random& random, const reference::Profile& profile, Threads threads) {
  const StepWeights weights(random, profile);
  Scenario scenario;
  if (threads == Threads::one) {
    scenario = draft(random, weights);
  } else {
    Writer out(scenario, 0, random, weights);
    write_race(out, threads);
  }
  reference::make_defined(scenario, profile);
  if (threads == Threads::preempted) {
    ask_for_preemptions(scenario);
  }
  return scenario;
}

void mutate_block(Scenario& scenario, Random& random, const reference::Profile& profile) {
  constexpr std::size_t most_steps = 6, most_threads = 4;
  const auto size = [](const Scenario& any) { return block_from(any, first_block(any)).size(); };
  const auto any_place = [&](Scenario& any) {
    return any.steps.begin() +
           static_cast<std::ptrdiff_t>(first_block(any) + random.below(size(any)));
  };
  // Names are numbered alike in all scenarios, so another's steps act on this one's classes.
  Scenario donor = generate(random, profile, Threads::preempted);
  for (std::size_t left = random.between(1, 2); left != 0 && size(scenario) > 1; --left) {
    const auto place = any_place(scenario);
    if (random.one_in(4)) {
      std::iter_swap(place, any_place(scenario));
    } else if (random.one_in(6)) {
      place->thread = static_cast<std::uint32_t>(random.between(1, most_threads));
    } else if (size(donor) != 0) {
      Step step = *any_place(donor);
      for_each_part(step.action, [&](ImpId& id) { shift(id, count_ids(scenario).imps); });
      if (size(scenario) < most_steps && random.one_in(2)) {
        scenario.steps.insert(place, std::move(step));
      } else {
        place->action = std::move(step.action);
      }
    }
  }
  reference::make_defined(scenario, profile);
  ask_for_preemptions(scenario);
}

void mutate(Scenario& scenario, Random& random, const reference::Profile& profile) {
  if (scenario.steps.empty() || random.one_in(4)) {
    scenario = generate(random, profile);
    return;
  }
  const StepWeights weights(random, profile);
  for (std::size_t left = random.between(1, 3); left != 0; --left) {
    edit(scenario, random, weights);
  }
  reference::make_defined(scenario, profile);
}

Scenario cross_over(Scenario first, const Scenario& second, Random& random,
                    const reference::Profile& profile) {
  const std::size_t offset = count_ids(first).imps;
  Scenario child = std::move(first);
  child.steps.resize(random.between(child.steps.size() / 2, child.steps.size()));

  // Classes and selectors keep their ids, so the second parent's steps act on the first's
  // classes. Its IMPs move aside, because each may have only one body.
  Scenario donor{{}, second.bodies, second.steps};
  for_each_step(donor, [&](Step& step) {
    for_each_part(step.action, [&](ImpId& id) { shift(id, offset); });
  });
  for (Body& body : donor.bodies) {
    shift(body.imp, offset);
    child.bodies.push_back(std::move(body));
  }

  const StepWeights weights(random, profile);
  Writer out(child, child.steps.size(), random, weights);
  const std::size_t begin = random.between(0, donor.steps.size() / 2);
  const std::size_t end = random.between(begin, donor.steps.size());
  for (std::size_t index = 0; index < end; ++index) {
    Action& action = donor.steps[index].action;
    if (index >= begin || introduced_by(action) != no_class || is<Register>(action)) {
      out.write(std::move(action));
    }
  }
  write_sweep(out);
  reference::make_defined(child, profile);
  return child;
}

std::string print_within(Scenario& scenario, std::size_t bytes, const reference::Profile& profile) {
  std::string text = print(scenario);
  while (text.size() > bytes) {
    // Steps go from the end, where nothing depends on them. One long list or body can be most of
    // the text, so the estimate is not trusted with more than a quarter at a time.
    const std::size_t count = scenario.steps.size();
    scenario.steps.resize(std::max(count * bytes / text.size(), count * 3 / 4));
    reference::make_defined(scenario, profile);
    text = print(scenario);
  }
  return text;
}

} // namespace sendcheck::fuzz
