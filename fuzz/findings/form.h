// One way in which a defect shows: what goes wrong in a minimal scenario, and what that needs.
#pragma once

#include "fuzz/engine/code_map.h"
#include "fuzz/findings/departure.h"

namespace sendcheck::fuzz {

/// A scenario with one of its departures.
struct Failure {
  scenario::Scenario scenario;
  Verdict verdict;
  Departure departure;
  bool is_after_excused = false; ///< An earlier step departs too, and is excused.

  static Failure of(scenario::Scenario scenario, Verdict verdict, const reference::Profile& profile,
                    bool is_after_excused = false);
};

struct Form {
  Departure departure;
  Traits needs = 0;    ///< Of the whole minimal scenario.
  Traits may_need = 0; ///< What other minimal scenarios of the defect were seen to need besides.
  /// It stands in for the missing record of a version 1 entry. Such an entry shows one route of
  /// send, and a stale miss or a stale method, where its defect may have the others too.
  bool is_inferred = false;

  static Form of(const Failure& minimal, const reference::Profile& profile);

  /// The failure goes wrong in this way, in a step whose history has all that this one's has.
  /// `code` tells which of the recorded functions the library still has; it may be null.
  [[nodiscard]] bool is_resembled_by(const Departure& other, const CodeMap* code) const;
  /// A failure that resembles this form and needs these traits is the same defect.
  [[nodiscard]] bool has_needs(Traits others) const;
  /// Likewise, without any that it only may need.
  [[nodiscard]] bool has_just(Traits others) const;
  /// Takes in a form that differs only by needing more. Returns whether it could.
  bool absorb(const Form& other);
  /// Whether a scenario can have these needs only because it has not been minimized to the end.
  [[nodiscard]] bool fits_unminimized() const;
  /// Whether the defect lies in what the classes hold, and so shows in any step that reads them.
  [[nodiscard]] bool is_about_classes() const;

  bool operator==(const Form&) const = default;
};

/// The traits of the scenario up to its failing step, with its size.
Traits needs_of(const scenario::Scenario& scenario, const Verdict& verdict,
                const reference::Profile& profile);

/// Whether two departures are of one kind of step, and differ at most in what a lookup gave.
bool are_akin(const Departure& one, const Departure& other);

} // namespace sendcheck::fuzz
