// What went wrong at one step, in terms that depend on no name, address or seed.
// It is read from the model and the verdict alone, so the library under test cannot widen it.
#pragma once

#include "fuzz/engine/verdict.h"
#include "fuzz/findings/traits.h"

#include <set>

namespace sendcheck::fuzz {

using Words = std::set<std::string>;

struct Departure {
  std::string how;         ///< Such as "missed", "skips-initialize" or "crash".
  Words steps = {};        ///< The keyword of the step, or of each that a crash may have been in.
  Words marks = {};        ///< Particulars, such as the rule of a change that the runtime ignored.
  Traits history = 0;      ///< Of the failing step, and of what it looks up.
  std::string signal = {}; ///< Of a crash, or what else ended the process.
  Place place = {};

  [[nodiscard]] bool is_race() const { return (history & threads) != 0; }
  [[nodiscard]] bool is_fatal() const { return how == "crash" || how == "hang"; }
  /// A lookup gave another method than the model's, or none, or one where there is none.
  [[nodiscard]] bool is_wrong_lookup() const {
    return how == "missed" || how == "phantom" || how == "other-method";
  }
  auto operator<=>(const Departure&) const = default;
};

/// The start of each mark that names a change which the runtime's answer is older than.
constexpr std::string_view ignores_rule = "ignores-rule-";
/// The marks of the side on which a wrong lookup started.
constexpr const char* on_class_side = "class-side";
constexpr const char* on_instance_side = "instance-side";
/// The mark of a race whose threads ran freely, so that nothing says which was overtaken.
constexpr const char* unscheduled = "unscheduled";

Departure read_departure(const scenario::Scenario& scenario, const Verdict& verdict,
                         const reference::Profile& profile);

/// Whether the step has changed nothing that the model's did not, so that later steps can still
/// be held to the model.
bool is_harmless(const scenario::Scenario& scenario, const Verdict& verdict);

/// A plain send for each lookup that the failing step makes.
std::vector<scenario::Send> lookups_of(const scenario::Scenario& scenario, const Verdict& verdict,
                                       const reference::Profile& profile);

/// What went wrong in or after a concurrent block: the oracle's word for it, which kind of step
/// was stopped, and whether the step that went wrong is that one, one beside it or a later one.
Departure read_race(const scenario::Scenario& scenario, const Verdict& verdict,
                    const reference::Profile& profile);

} // namespace sendcheck::fuzz
