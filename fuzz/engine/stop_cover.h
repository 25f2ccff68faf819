// Which stops of a step cannot differ from one that has been run.
//
// Two neighbouring stops differ only in whether one instruction comes before the other threads'
// turns or after them. That changes nothing if the instruction keeps to registers and its own
// frames, or if neither it nor they write what the other touches.
#pragma once

#include "fuzz/engine/verdict.h"

namespace sendcheck::fuzz {

class StopCover {
public:
  /// `whole` has passed every stop. Without its accesses, each stop stands for itself alone.
  explicit StopCover(const Run& whole);

  struct Next {
    std::uint32_t stop;
    bool notes_accesses; ///< Those of the other threads are likely to spare many runs.
  };
  /// A run that goes towards covering that stop. Nothing once it is covered.
  [[nodiscard]] std::optional<Next> next_for(std::uint32_t stop) const;
  void note(Next done, const Run& run);

private:
  /// What lies between that stop and the next.
  [[nodiscard]] std::span<const Access> after(std::uint32_t stop) const;
  /// Covers the stops around that one, as far as each access between them is harmless.
  /// Returns how many runs that spares.
  std::size_t spread(std::uint32_t stop, const std::function<bool(const Access&)>& is_harmless);

  struct Stretch {
    std::uint32_t first;
    std::size_t runs_left = 0; ///< At most.
    std::size_t pause = 0;     ///< Runs before the other threads are worth watching again.
  };

  const Run& whole_;
  std::vector<std::uint32_t> first_access_; ///< These three are by stop.
  std::vector<bool> is_covered_;
  std::vector<std::uint32_t> stretch_of_;
  std::vector<Stretch> stretches_; ///< An unknown access ends one.
};

} // namespace sendcheck::fuzz
