#include "fuzz/generate/mutator.h"

#include "fuzz/generate/motifs.h"
#include "reference/model/predict.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

template <class Id>
void shift(Id& id, std::size_t offset) {
  id = is_named(id) ? id_at<Id>(index_of(id) + offset) : id;
}

} // namespace

Scenario generate(Random& random, const reference::Profile& profile, Threads threads) {
  const StepWeights weights(random, profile);
  Scenario scenario;
  if (threads == Threads::one) {
    scenario = draft(random, weights);
  } else {
    Writer out(scenario, 0, random, weights);
    write_race(out, threads == Threads::scheduled);
  }
  reference::make_defined(scenario, profile);
  return scenario;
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

Scenario cross_over(const Scenario& first, const Scenario& second, Random& random,
                    const reference::Profile& profile) {
  Scenario child = first;
  child.steps.resize(random.between(first.steps.size() / 2, first.steps.size()));

  // Classes and selectors keep their ids, so the second parent's steps act on the first's
  // classes. Its IMPs move aside, because each may have only one body.
  Scenario donor = second;
  const std::size_t offset = count_ids(first).imps;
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

std::string print_within(Scenario scenario, std::size_t bytes, const reference::Profile& profile) {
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
