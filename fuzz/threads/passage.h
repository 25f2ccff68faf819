#pragma once

#include <cstdint>

namespace sendcheck::fuzz {

/// A meeting place that a thread has passed, as one word of a run's path.
struct Passage {
  std::uint32_t step; ///< Counted from the first step of the first block.
  /// A hash of the code and the depth of the stack there. It holds for one process and its forks.
  std::uint32_t site;
  bool has_rival; ///< Otherwise no other thread has anything left to do, and preempting is idle.

  static constexpr std::uint32_t site_mask = (1 << 23) - 1;

  static Passage of(std::uint32_t word) {
    return {word >> 24, word & site_mask, (word >> 23 & 1) != 0};
  }
  [[nodiscard]] std::uint32_t word() const {
    return step << 24 | (has_rival ? 1U : 0U) << 23 | (site & site_mask);
  }
};

} // namespace sendcheck::fuzz
