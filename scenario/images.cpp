#include "scenario/images.h"

#include "scenario/parts.h"

#include <unordered_map>
#include <unordered_set>

namespace sendcheck::scenario {

std::vector<const Step*> in_dependency_order(std::span<const Step* const> members) {
  std::unordered_map<ClassId, const Step*> definitions;
  for (const Step* member : members) {
    if (is<LoadClass>(member->action)) {
      definitions.emplace(target_of(member->action), member);
    }
  }
  std::vector<const Step*> ordered;
  std::unordered_set<const Step*> placed;
  const auto place_classes = [&](bool only_with_load) {
    for (const Step* next : members) {
      if (!is<LoadClass>(next->action) ||
          (only_with_load && imp_for(entries_of(next->action), load_method) == no_imp)) {
        continue;
      }
      const auto lowest = std::ssize(ordered);
      while (next != nullptr && placed.insert(next).second) {
        ordered.push_back(next);
        const auto above = definitions.find(*superclass_of(next->action));
        next = above == definitions.end() ? nullptr : above->second;
      }
      std::reverse(ordered.begin() + lowest, ordered.end());
    }
  };
  place_classes(true);
  place_classes(false);
  std::ranges::copy_if(members, std::back_inserter(ordered),
                       [](const Step* member) { return is<LoadCategory>(member->action); });
  return ordered;
}

} // namespace sendcheck::scenario
