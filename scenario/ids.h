// A scenario's names, and the small ids that stand for them everywhere else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sendcheck::scenario {

enum class ClassId : std::uint32_t {};
enum class SelectorId : std::uint32_t {};
enum class ImpId : std::uint32_t {};

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

template <class Id>
constexpr Id id_at(std::size_t index) {
  return Id{static_cast<std::uint32_t>(index)};
}

// Ids that have no entry in Names.
constexpr ClassId no_class{0xffffffff};
constexpr ClassId self_class{0xfffffffe}; ///< `self` in a body.
constexpr SelectorId no_selector{0xffffffff};
constexpr SelectorId current_selector{0xfffffffe}; ///< `$sel` in a body.
constexpr ImpId no_imp{0xffffffff};
constexpr ImpId runtime_imp{0xfffffffe}; ///< Not the scenario's: the empty +initialize of rule 17.

template <class Id>
constexpr bool is_named(Id id) {
  return index_of(id) < 0xfffffffe;
}

// The selectors that a runtime sends of its own accord come first in every scenario.
constexpr SelectorId initialize_selector{0};
constexpr SelectorId resolve_instance_selector{1};
constexpr SelectorId resolve_class_selector{2};
constexpr SelectorId load_selector{3};
constexpr std::size_t hook_selector_count = 4;
// Then come those that it sends for `retain`, `release` and `alloc` steps.
constexpr SelectorId retain_selector{4};
constexpr SelectorId release_selector{5};
constexpr SelectorId dealloc_selector{6};
constexpr SelectorId alloc_selector{7};
constexpr std::size_t fixed_selector_count = 8;

/// Its name has a meaning, so renaming leaves it alone.
constexpr bool is_fixed(SelectorId selector) {
  return index_of(selector) < fixed_selector_count;
}

constexpr bool is_hook(SelectorId selector) {
  return index_of(selector) < hook_selector_count;
}

constexpr bool is_resolver(SelectorId selector) {
  return selector == resolve_instance_selector || selector == resolve_class_selector;
}

struct Names {
  std::vector<std::string> classes; ///< And objects.
  std::vector<std::string> selectors{"initialize",
                                     "resolveInstanceMethod:",
                                     "resolveClassMethod:",
                                     "load",
                                     "retain",
                                     "release",
                                     "dealloc",
                                     "alloc"};
  std::vector<std::string> imps;

  [[nodiscard]] std::string operator[](ClassId id) const {
    return is_named(id) ? classes[index_of(id)] : id == self_class ? "self" : "nil";
  }
  [[nodiscard]] std::string operator[](SelectorId id) const {
    return is_named(id) ? selectors[index_of(id)] : id == current_selector ? "$sel" : "<unknown>";
  }
  [[nodiscard]] std::string operator[](ImpId id) const {
    return is_named(id) ? imps[index_of(id)] : id == no_imp ? "nil" : "<the runtime's own>";
  }
  bool operator==(const Names&) const = default;
};

} // namespace sendcheck::scenario
