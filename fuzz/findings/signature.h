// What makes two failures one defect.
#pragma once

#include "fuzz/findings/traits.h"
#include "fuzz/verdict.h"

namespace sendcheck::fuzz {

/// Plain numbers, so that it can be shared with jobs. It depends on no name, address or seed.
struct Signature {
  /// One defect gives many kinds of wrong result, so they are not told apart.
  enum class Kind : std::uint32_t { wrong, crash, hang };
  Kind kind = Kind::wrong;
  Traits traits = 0;

  static Signature of(Symptom symptom, Traits traits);
  static Signature of(const scenario::Scenario& minimal, const Verdict& verdict,
                      const reference::Profile& profile);

  /// The traits that name the defect. Those of a class's history come from one serial order, which
  /// a race need not follow, so a race is named by its kinds of step alone.
  [[nodiscard]] Traits needs() const {
    constexpr Traits of_a_race =
        threads | attach | swizzle | reparent | flush | constant | initialize | resolver;
    return (traits & threads) != 0 ? traits & of_a_race : traits;
  }
  /// A failure that needs all that this one needs is taken for the same defect. A stray pointer
  /// hangs as readily as it crashes, so a crash stands for a hang too.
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
