#include "fuzz/program/launches.h"

#include "scenario/images.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

std::vector<const Step*> Launch::members() const {
  std::vector<const Step*> all;
  for (const auto& image : images) {
    all.insert(all.end(), image.begin(), image.end());
  }
  return in_dependency_order(all);
}

bool Launch::has_open_order(bool is_free_in_one_image) const {
  return (images.size() > 1 || is_free_in_one_image) && loads().size() > 1;
}

std::vector<Launch::Load> Launch::loads() const {
  std::vector<Load> due;
  std::map<ClassId, std::optional<std::size_t>> nearest; // A class's own, or else an ancestor's.
  for (const Step* member : members()) {
    const ClassId target = target_of(member->action);
    const ClassId* superclass = superclass_of(member->action);
    std::optional<std::size_t> latest = nearest[superclass != nullptr ? *superclass : target];
    if (const ImpId imp = imp_for(entries_of(member->action), load_method); imp != no_imp) {
      const Receiver self{Receiver::Kind::class_object, target};
      due.push_back({{Event::Kind::entered, self, load_selector, no_selector, imp}, latest});
      latest = due.size() - 1;
    }
    if (superclass != nullptr) {
      nearest[target] = latest;
    }
  }
  return due;
}

Launches::Launches(const Scenario& scenario) {
  bool is_open = false;
  for (const Step& step : scenario.steps) {
    if (is<BeginImage>(step.action)) {
      launches_.resize(launches_.size() + (is_open ? 0 : 1));
      launches_.back().images.emplace_back();
      is_open = true;
    } else if (is_open) {
      indices_[&step] = launches_.size() - 1;
      is_open = !is<EndImage>(step.action);
      if (is_open) {
        launches_.back().images.back().push_back(&step);
      }
    }
  }
}

const Launch* Launches::around(const Step& step) const {
  const auto found = indices_.find(&step);
  return found == indices_.end() ? nullptr : &launches_[found->second];
}

} // namespace sendcheck::fuzz::program
