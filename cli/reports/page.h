// HTML under construction. Markup comes only from string literals, and every argument is escaped.
#pragma once

#include "support/escaping.h"

#include <fmt/format.h>

namespace sendcheck::cli {

class Page {
public:
  template <std::size_t length, class... Arguments>
  void add(const char (&markup)[length], const Arguments&... arguments) {
    html_ += fmt::format(fmt::runtime(markup), as_text(arguments)...);
  }
  [[nodiscard]] const std::string& html() const { return html_; }

private:
  template <class Value>
  static auto as_text(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return value;
    } else {
      return markup_text(value);
    }
  }

  std::string html_;
};

/// "12,345".
inline std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

} // namespace sendcheck::cli
