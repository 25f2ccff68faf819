// Every superclass that a class may have from the first block on, under any schedule.
#pragma once

#include "reference/model/hierarchy.h"

#include <set>

namespace sendcheck::reference {

class Links {
public:
  /// A `reparent` may run.
  void allow(const Class& target, Class& superclass) { later_.emplace(&target, &superclass); }

  [[nodiscard]] bool may_move(const Class& target) const { return later_.contains(&target); }

  /// The class and all that may ever be its ancestors.
  [[nodiscard]] std::set<Class*> lineage(Class& start) const {
    std::set<Class*> found;
    for (std::vector<Class*> pending{&start}; !pending.empty();) {
      Class* const next = pending.back();
      pending.pop_back();
      if (found.insert(next).second) {
        if (next->instance.superclass != nullptr) {
          pending.push_back(next->instance.superclass->owner);
        }
        for (auto [link, end] = later_.equal_range(next); link != end; ++link) {
          pending.push_back(link->second);
        }
      }
    }
    return found;
  }

private:
  std::multimap<const Class*, Class*> later_;
};

/// The model as the first block finds it.
struct Outset {
  std::vector<Class*> classes; ///< By name.
  Links links = {};

  [[nodiscard]] Class& operator[](ClassId name) const { return *classes[scenario::index_of(name)]; }
};

} // namespace sendcheck::reference
