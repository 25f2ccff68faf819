// How a scenario's names appear in the program. A name becomes part of an identifier only if it is
// made of ASCII letters, digits and underscores; otherwise it appears in string literals alone.
#pragma once

#include "scenario/scenario.h"

#include <string_view>

namespace sendcheck::fuzz::objc {

class Spelling {
public:
  explicit Spelling(const scenario::Scenario& scenario);

  [[nodiscard]] std::string class_name(scenario::ClassId id) const;
  /// The variable that holds the name's present class.
  [[nodiscard]] std::string variable(scenario::ClassId id) const;
  /// An expression of type Subject*.
  [[nodiscard]] std::string subject(scenario::ClassId id) const;
  /// An expression of type Class.
  [[nodiscard]] std::string class_value(scenario::ClassId id) const;

  [[nodiscard]] std::string function(scenario::ImpId id) const;
  [[nodiscard]] std::string body(scenario::ImpId id) const;

  /// Whether the selector can be written in a declaration and in a message expression.
  [[nodiscard]] bool is_plain(scenario::SelectorId id) const;
  /// An expression of type SEL.
  [[nodiscard]] std::string selector(scenario::SelectorId id) const;
  /// A method name that starts with `stem` and that the scenario does not use.
  [[nodiscard]] std::string unused_selector(std::string stem) const;

private:
  const scenario::Names& names_;
  std::vector<bool> is_plain_;
};

inline char sign(scenario::Side side) {
  return side == scenario::Side::meta ? '+' : '-';
}

/// "- (Result)a:(SEL)argument".
std::string method_heading(scenario::Side side, std::string_view selector);

/// "[receiver a:NULL]".
std::string message(std::string_view receiver, std::string_view selector);

} // namespace sendcheck::fuzz::objc
