// A finding's name, which is also what the search steers by. It excuses nothing: forms do that.
#pragma once

#include "fuzz/findings/form.h"

namespace sendcheck::fuzz {

/// Plain numbers, so that it can be shared with jobs. It depends on no name, address or seed.
struct Signature {
  /// One defect gives many kinds of wrong result, so they are not told apart.
  enum class Kind : std::uint32_t { wrong, crash, hang };
  Kind kind = Kind::wrong;
  Traits traits = 0;

  static Signature of(const Form& form);

  [[nodiscard]] Traits needs() const {
    return (traits & threads) != 0 ? traits & traits_of_a_race : traits;
  }
  /// Whether a step with the other's traits is likely to meet this defect. A stray pointer hangs as
  /// readily as it crashes, so a crash stands for a hang too.
  [[nodiscard]] bool covers(Signature other) const {
    return (kind == other.kind || (kind == Kind::crash && other.kind == Kind::hang)) &&
           (other.traits & needs()) == needs();
  }
  /// Fit to be a folder's name, such as "wrong-swizzle-afteruse-subclass".
  [[nodiscard]] std::string text() const;
  bool operator==(const Signature& other) const {
    return kind == other.kind && needs() == other.needs();
  }
};

} // namespace sendcheck::fuzz
