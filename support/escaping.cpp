#include "support/escaping.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace sendcheck {

std::string legible(std::string_view text) {
  const auto is_plain = [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; };
  std::string result;
  for (auto plain = text.begin(); plain != text.end();) {
    const auto other = std::find_if_not(plain, text.end(), is_plain);
    result.append(plain, other);
    plain = std::find_if(other, text.end(), is_plain);
    // fmt would also escape quotes and backslashes, so it sees only what lies between them.
    const std::string quoted = fmt::format("{:?}", std::string_view(other, plain));
    result.append(quoted, 1, quoted.size() - 2);
  }
  return result;
}

std::string markup_text(std::string_view text) {
  std::string result;
  for (const char c : legible(text)) {
    result += c == '&'   ? "&amp;"
              : c == '<' ? "&lt;"
              : c == '>' ? "&gt;"
              : c == '"' ? "&quot;"
                         : std::string(1, c);
  }
  return result;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : legible(text)) {
    escaped += std::string_view("\\`*_[]<>&|~$").find(c) == std::string_view::npos ? "" : "\\";
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string markdown_block(std::string_view text, std::string_view language) {
  const std::string lines = legible(text);
  return fmt::format("{0}{1}\n{2}{3}{0}\n", markdown_fence(lines, 3), language, lines,
                     lines.ends_with('\n') ? "" : "\n");
}

std::string markdown_fence(std::string_view text, std::size_t shortest) {
  std::size_t longest = 0, run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return std::string(std::max(shortest, longest + 1), '`');
}

std::string c_string(std::string_view bytes) {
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
      literal += fmt::format("\\{:03o}", byte);
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

std::string shell_word(std::string_view word) {
  if (std::ranges::all_of(word, [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
      })) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? R"('\'')" : c == '*' ? R"('\*')" : std::string(1, c);
  }
  return quoted + '\'';
}

} // namespace sendcheck
