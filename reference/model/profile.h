// How a runtime differs from the rules on purpose. The default is no difference.
// A profile holds what a runtime's authors chose; it never excuses a defect.
#pragma once

#include "scenario/limits.h"
#include "scenario/step_table.h"

namespace sendcheck::reference {

/// How long a runtime remembers that a lookup missed.
enum class MissMemory : std::uint8_t {
  exact,  ///< Until a flush, and from the first miss on (rule 49).
  lossy,  ///< As objc4: growth and swizzling may drop it too (rules 46 and 47).
  unsure, ///< Any miss may run the resolver step again.
};

/// All but those that only say that a kind of step is lacking, which the table of steps has.
inline constexpr auto quirk_names = std::to_array<std::string_view>({
    // What the runtime lacks or leaves undefined. A scenario that needs it is not run.
    "no-load",
    "no-duplicate-methods",
    "no-use-before-register",
    "no-compiled-on-allocated",
    "no-dispose-of-registered",
    "no-careless-dispose",
    "no-super-outside-methods",
    "no-swizzle-of-missing",
    "no-resolver-yes-without-method",
    "no-resolver-no-with-method",
    "no-threads",
    "no-message-before-register",
    "no-dispose-of-compiled",
    "no-shared-load",
    "no-super-before-first-message",
    "no-super-in-root",
    "no-missing-method-with-hooks",
    "no-competing-categories",
    "no-nil-struct",
    "no-nil-float",
    "no-vector256",
    "no-vector512",
    "no-retain-without-method",
    "no-override-in-counted-class",
    // What it does another way. The model follows.
    "never-resolves",
    "no-metaclass-resolver",
    "responds-skips-resolver",
    "responds-initializes",
    "initialize-only-if-present",
    "reparent-initializes",
    "setclass-skips-initialize",
    "load-order-is-free",
    "nested-load-runs-at-once",
    "category-load-waits-for-class",
    "register-calls-load",
    "metaclasses-hang-on-object",
    "reparent-moves-metaclass-isa",
    "methods-hide-imps",
    "method-skips-resolver",
    "types-select-methods",
});

class Quirk {
public:
  /// An unknown name does not compile.
  consteval Quirk(const char* name) : Quirk(named(name).value()) {}

  static constexpr std::optional<Quirk> named(std::string_view name) {
    for (std::size_t index = 0; index < count; ++index) {
      if (!name.empty() && Quirk(index).name() == name) {
        return Quirk(index);
      }
    }
    return {};
  }
  [[nodiscard]] constexpr std::string_view name() const {
    return index_ < quirk_names.size()
               ? quirk_names[index_]
               : scenario::step_table.rows[index_ - quirk_names.size()].lack;
  }
  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  bool operator==(const Quirk&) const = default;

  static constexpr std::size_t count = quirk_names.size() + scenario::step_kind_count;

private:
  explicit constexpr Quirk(std::size_t index) : index_(index) {}
  std::size_t index_;
};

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
    const auto found = std::ranges::find(differences, quirk, &Difference::quirk);
    return found == differences.end() ? nullptr : &*found;
  }
  [[nodiscard]] bool lacks(const scenario::Facts& step) const {
    return std::ranges::any_of(
        differences, [&](const Difference& any) { return any.quirk.name() == step.lack; });
  }
};

/// A profile's differences, for one who asks at each step.
class Quirks {
public:
  explicit Quirks(const Profile& profile) {
    for (const Difference& difference : profile.differences) {
      const Difference*& slot = by_index_[difference.quirk.index()];
      slot = slot != nullptr ? slot : &difference;
    }
  }

  [[nodiscard]] const Difference* has(Quirk quirk) const { return by_index_[quirk.index()]; }
  /// Null if the runtime has that kind of step.
  [[nodiscard]] const Difference* lack_of(scenario::StepKind kind) const {
    static constexpr auto lacks = [] {
      std::array<std::optional<Quirk>, scenario::step_kind_count> all;
      std::ranges::transform(scenario::step_table.rows, all.begin(), Quirk::named,
                             &scenario::Facts::lack);
      return all;
    }();
    const std::optional<Quirk>& quirk = lacks[scenario::index_of(kind)];
    return quirk ? has(*quirk) : nullptr;
  }

private:
  std::array<const Difference*, Quirk::count> by_index_{};
};

} // namespace sendcheck::reference
