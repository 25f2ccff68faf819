#include "scenario/scanner.h"

#include "scenario/limits.h"

#include <algorithm>

namespace sendcheck::scenario {
namespace {

using namespace std::string_view_literals;

bool is_control(char c) {
  return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}

// Text pasted from a web page or joined from several files holds spaces that are not ASCII.
std::size_t leading_space(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (static_cast<unsigned char>(text[0]) < 0x80) {
    return text[0] == ' ' || text[0] == '\t' || text[0] == '\f' || text[0] == '\v' ? 1 : 0;
  }
  if (const std::string_view first = text.substr(0, 3); first >= "\u2000" && first <= "\u200b") {
    return first.size();
  }
  for (const auto space :
       {"\u00a0"sv, "\ufeff"sv, "\u202f"sv, "\u205f"sv, "\u2060"sv, "\u3000"sv}) {
    if (text.starts_with(space)) {
      return space.size();
    }
  }
  return 0;
}

bool ends_name(char c, bool is_long) {
  switch (c) {
  case '#':
  case ';':
  case '{':
  case '}':
  case '(':
  case ')':
  case '=':
    return true;
  case ':':
  case '-':
  case '+':
    return !is_long;
  default:
    return is_control(c);
  }
}

} // namespace

bool is_keyword(std::string_view word, std::string_view lower_case_keyword) {
  return std::equal(
      word.begin(), word.end(), lower_case_keyword.begin(), lower_case_keyword.end(),
      [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c + 32 : c) == lower; });
}

void Scanner::advance(std::size_t bytes) {
  // Columns count characters, so UTF-8 continuation bytes do not move them.
  for (const char c : rest_.substr(0, bytes)) {
    position_.column += (c & 0xc0) != 0x80 ? 1 : 0;
  }
  rest_.remove_prefix(bytes);
}

void Scanner::skip_space() {
  while (const std::size_t bytes = leading_space(rest_)) {
    advance(bytes);
  }
  if (rest_.starts_with('#')) {
    rest_ = {};
  } else if (!rest_.empty() && is_control(rest_[0])) {
    fail(position_, "control character " + std::to_string(static_cast<int>(rest_[0])) +
                        "; a scenario is UTF-8 text");
  }
}

std::string_view Scanner::take_name(bool is_long) {
  skip_space();
  std::size_t length = 0;
  while (length < rest_.size() && !ends_name(rest_[length], is_long) &&
         leading_space(rest_.substr(length)) == 0) {
    if (++length > limits::name_bytes) {
      fail(position_, "name longer than " + std::to_string(limits::name_bytes) + " bytes");
      return {};
    }
  }
  const std::string_view name = rest_.substr(0, length);
  advance(length);
  return name;
}

std::string_view Scanner::word() {
  return take_name(false);
}

std::string_view Scanner::long_word() {
  // A leading `>` would read as `=>` once printed after `=`.
  return sees("-") || sees("+") || sees(">") ? std::string_view{} : take_name(true);
}

bool Scanner::sees(std::string_view symbol) {
  skip_space();
  return rest_.starts_with(symbol);
}

bool Scanner::accept(std::string_view symbol) {
  const bool found = sees(symbol);
  if (found) {
    advance(symbol.size());
  }
  return found;
}

bool Scanner::at_end() {
  skip_space();
  return rest_.empty();
}

Position Scanner::position() {
  skip_space();
  return position_;
}

void Scanner::fail(Position position, std::string cause) {
  if (!error_) {
    error_ = Refusal{position, std::move(cause)};
  }
  rest_ = {};
}

void Scanner::fail_expecting(std::string_view what) {
  const Position where = position();
  std::string found = "the end of the line";
  if (!rest_.empty()) {
    const std::string first(rest_.substr(0, sees("=>") ? 2 : 1));
    const std::string_view name = take_name(true);
    found = '\'' + (name.empty() ? first : std::string(name)) + '\'';
  }
  fail(where, "expected " + std::string(what) + ", found " + found);
}

} // namespace sendcheck::scenario
