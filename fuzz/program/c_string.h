#pragma once

#include <string>
#include <string_view>

namespace sendcheck::fuzz {

/// A C string literal, quotes included, that holds exactly `bytes` and is printable ASCII.
inline std::string c_string(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    // A second '?' could start a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) {
      literal += {'\\', c};
    } else if (c == '\n') {
      literal += "\\n";
    } else if (byte < 0x20 || byte >= 0x7f) {
      // Octal, because a hexadecimal escape would swallow the digits after it.
      literal += '\\';
      for (const int shift : {6, 3, 0}) {
        literal += static_cast<char>('0' + ((byte >> shift) & 7));
      }
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

} // namespace sendcheck::fuzz
