#include "fuzz/job/steering.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

void SignatureBoard::add(Signature signature) {
  // A full board only means less steering.
  if (count_ < signatures_.size() && !any_covers(all(), signature)) {
    signatures_[count_] = signature;
    ++count_;
  }
}

bool any_covers(std::span<const Signature> found, Signature failure) {
  return std::any_of(found.begin(), found.end(),
                     [&](Signature signature) { return signature.covers(failure); });
}

void steer(Scenario& scenario, std::span<const Signature> found,
           const reference::Profile& profile) {
  // Removing a step changes what later ones meet, such as which of them initializes a class.
  constexpr int rounds = 3;
  for (int round = 0; round < rounds && !found.empty(); ++round) {
    const std::vector<Traits> by_step = traits_of(scenario, profile).by_step;
    const Step* const first = scenario.steps.data();
    const std::size_t removed = std::erase_if(scenario.steps, [&](const Step& step) {
      const Traits traits = by_step[static_cast<std::size_t>(&step - first)];
      return std::any_of(found.begin(), found.end(), [&](Signature signature) {
        return signature.traits != 0 && signature.covers({signature.kind, traits});
      });
    });
    if (removed == 0) {
      return;
    }
    reference::make_defined(scenario, profile);
  }
}

} // namespace sendcheck::fuzz
