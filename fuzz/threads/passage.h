#pragma once

#include <cstdint>

namespace sendcheck::fuzz {

/// How likely a preemption at a place is to matter.
enum class Promise : std::uint8_t {
  none, ///< No other thread has anything left to do.
  low,  ///< An allocation or an access, of which there are many.
  fair,
  high, ///< It has just let go of a lock that another thread awaits.
};

/// A meeting place that a thread has passed, as one word of a run's path.
struct Passage {
  std::uint32_t step; ///< Counted from the first step of the first block.
  /// A hash of the code and the depth of the stack there. It holds for one process and its forks.
  std::uint32_t site;
  Promise promise;

  static constexpr std::uint32_t site_mask = (1 << 22) - 1;

  static Passage of(std::uint32_t word) {
    return {word >> 24, word & site_mask, static_cast<Promise>(word >> 22 & 3)};
  }
  [[nodiscard]] std::uint32_t word() const {
    return step << 24 | static_cast<std::uint32_t>(promise) << 22 | (site & site_mask);
  }
};

} // namespace sendcheck::fuzz
