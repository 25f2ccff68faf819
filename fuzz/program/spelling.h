// How a scenario's names appear in the program. A name becomes part of an identifier only if it is
// made of ASCII letters, digits and underscores; otherwise it appears in string literals alone.
#pragma once

#include "scenario/scenario.h"

#include <string_view>

namespace sendcheck::fuzz::program {

enum class Language : std::uint8_t { c, objective_c };

class Spelling {
public:
  /// With `keeps_short_names`, those of a minimized scenario, such as B or f2, get no prefix.
  Spelling(const scenario::Scenario& scenario, Language language, bool keeps_short_names);

  [[nodiscard]] std::string class_name(scenario::ClassId id) const;
  /// An expression of type Class: for a name, the variable that holds its present class.
  [[nodiscard]] std::string variable(scenario::ClassId id) const;
  /// The address of that variable.
  [[nodiscard]] std::string address(scenario::ClassId id) const;
  [[nodiscard]] std::string function(scenario::ImpId id) const;

  /// Whether the selector can be written in a declaration and in a message expression.
  [[nodiscard]] bool is_plain(scenario::SelectorId id) const;
  /// An expression of type SEL.
  [[nodiscard]] std::string selector(scenario::SelectorId id) const;
  /// A method name that starts with `stem` and that the scenario does not use.
  [[nodiscard]] std::string unused_selector(std::string stem) const;

private:
  template <class Id>
  std::string identifier(const std::string& prefix, Id id, std::string_view short_initials) const;

  const scenario::Names& names_;
  bool is_objc_, keeps_short_names_, passes_names_;
  std::vector<bool> is_plain_;
};

/// "- (Result)a:(SEL)missing".
std::string method_heading(scenario::Side side, std::string_view selector);

/// "[receiver a:NULL]".
std::string message(std::string_view receiver, std::string_view selector);

} // namespace sendcheck::fuzz::program
