// Keeps the search away from defects that are already found. About half of random scenarios
// hit a shallow defect first, and a run stops at its first failure.
#pragma once

#include "fuzz/findings/signature.h"

#include <array>
#include <atomic>

namespace sendcheck::fuzz {

/// Signatures that one process adds to and others read, in shared memory.
class SignatureBoard {
public:
  void add(Signature signature);
  [[nodiscard]] std::span<const Signature> all() const { return {signatures_.data(), count_}; }

private:
  std::atomic<std::size_t> count_ = 0;
  std::array<Signature, 1024> signatures_{};
};

bool any_covers(std::span<const Signature> found, Signature failure);

/// Removes the steps at which the scenario would have all the traits of a found defect.
void steer(scenario::Scenario& scenario, std::span<const Signature> found,
           const reference::Profile& profile);

} // namespace sendcheck::fuzz
