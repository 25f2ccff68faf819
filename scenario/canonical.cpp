#include "scenario/canonical.h"

#include "scenario/parts.h"

#include <algorithm>
#include <cctype>

namespace sendcheck::scenario {
namespace {

template <class Id>
class Renumbering {
public:
  Renumbering(std::vector<std::string>& names, std::string_view letters)
      : names_(names), letters_(letters), fixed_(names.size()) {}

  /// Whether this is the id's first appearance.
  bool apply(Id& id) {
    if (!is_named(id) || index_of(id) < fixed_) {
      return false;
    }
    fresh_.resize(std::max(fresh_.size(), index_of(id) + 1));
    std::optional<Id>& fresh = fresh_[index_of(id)];
    const bool is_first = !fresh;
    if (is_first) {
      const std::size_t ordinal = names_.size() - fixed_;
      const std::size_t round = ordinal / letters_.size();
      fresh = id_at<Id>(names_.size());
      names_.push_back(letters_[ordinal % letters_.size()] +
                       (round == 0 ? "" : std::to_string(round)));
    }
    id = *fresh;
    return is_first;
  }

private:
  std::vector<std::string>& names_;
  std::string_view letters_;
  std::size_t fixed_;
  std::vector<std::optional<Id>> fresh_;
};

} // namespace

void rename_canonically(Scenario& scenario) {
  scenario.names = {};
  Renumbering<ClassId> classes(scenario.names.classes, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  Renumbering<SelectorId> selectors(scenario.names.selectors, "mnpqrstuvw");
  Renumbering<ImpId> imps(scenario.names.imps, "fghijk");

  std::vector<Body*> old_bodies;
  for (Body& body : scenario.bodies) {
    old_bodies.resize(std::max(old_bodies.size(), index_of(body.imp) + 1));
    old_bodies[index_of(body.imp)] = &body;
  }
  std::vector<Body*> reached;
  const auto rename_imp = [&](ImpId& id) {
    const std::size_t old = index_of(id);
    if (imps.apply(id) && old < old_bodies.size() && old_bodies[old] != nullptr) {
      old_bodies[old]->imp = id;
      reached.push_back(old_bodies[old]);
    }
  };
  const auto rename = [&](std::vector<Step>& steps) {
    for (Step& step : steps) {
      step.expected.reset();
      for_each_part(step.action,
                    Overloaded{[&](ClassId& id) { classes.apply(id); },
                               [&](SelectorId& id) { selectors.apply(id); }, rename_imp});
    }
  };
  rename(scenario.steps);

  std::vector<std::uint32_t> threads{0};
  for (Step& step : scenario.steps) {
    const auto known = std::ranges::find(threads, step.thread);
    const auto number = static_cast<std::uint32_t>(known - threads.begin());
    if (known == threads.end()) {
      threads.push_back(step.thread);
    }
    step.thread = number;
  }

  // Renaming a body may reach further ones.
  std::vector<Body> bodies;
  for (std::size_t next = 0; next != reached.size();) {
    Body& body = *reached[next++];
    rename(body.steps);
    if (!body.steps.empty()) {
      bodies.push_back(std::move(body));
    }
  }
  scenario.bodies = std::move(bodies);
  // Objects share the letters of classes, in lower case.
  for_each_step(scenario, [&](const Step& step) {
    if (facts_of(step.action).classes[0] == Role::fresh_object) {
      char& letter = scenario.names.classes[index_of(target_of(step.action))][0];
      letter = static_cast<char>(std::tolower(letter));
    }
  });
}

} // namespace sendcheck::scenario
