// How a runtime differs from the rules on purpose. The default is no difference.
// A profile holds what a runtime's authors chose; it never excuses a defect.
#pragma once

#include "scenario/limits.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::reference {

/// How long a runtime remembers that a lookup missed.
enum class MissMemory : std::uint8_t {
  exact,  ///< Until a flush, and from the first miss on (rule 49).
  lossy,  ///< As objc4: growth and swizzling may drop it too (rules 46 and 47).
  unsure, ///< Any miss may run the resolver step again.
};

enum class Quirk : std::uint8_t {
  // What the runtime lacks or leaves undefined. A scenario that needs it is not run.
  no_category,
  no_set,
  no_exchange,
  no_reparent,
  no_flush,
  no_constant,
  no_dispose,
  no_call,
  no_super,
  no_load,
  no_duplicate_methods,
  no_use_before_register,
  no_compiled_on_allocated,
  no_dispose_of_registered,
  no_careless_dispose,
  no_super_outside_methods,
  no_swizzle_of_missing,
  no_resolver_yes_without_method,
  no_resolver_no_with_method,
  no_threads,
  // What it does another way. The model follows.
  never_resolves,
  no_metaclass_resolver,
  responds_skips_resolver,
  responds_initializes,
  initialize_only_if_present,
  reparent_initializes,
};

/// "no-set", and so on.
std::string_view name_of(Quirk quirk);
std::optional<Quirk> quirk_named(std::string_view name);

struct Difference {
  Quirk quirk;
  std::string reason;
};

struct Profile {
  MissMemory miss_memory = MissMemory::exact;
  std::size_t selector_limit = scenario::limits::selectors;
  std::vector<Difference> differences = {};

  /// Null if the runtime does not have the quirk.
  [[nodiscard]] const Difference* has(Quirk quirk) const {
    for (const Difference& difference : differences) {
      if (difference.quirk == quirk) {
        return &difference;
      }
    }
    return nullptr;
  }
};

Profile gcc_profile();
Profile libobjc2_profile();
Profile objfw_profile();

} // namespace sendcheck::reference
