#include "scenario/spelling.h"

#include <algorithm>
#include <cctype>

namespace sendcheck::scenario {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

// Whether `edits` insertions, deletions, changes or swaps turn one word into the other.
bool within(std::string_view a, std::string_view b, std::size_t edits) {
  while (!a.empty() && !b.empty() && same_letter(a[0], b[0])) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) {
    return std::max(a.size(), b.size()) <= edits;
  }
  if (edits-- == 0) {
    return false;
  }
  const bool swapped =
      a.size() > 1 && b.size() > 1 && same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
  return within(a.substr(1), b.substr(1), edits) || within(a.substr(1), b, edits) ||
         within(a, b.substr(1), edits) || (swapped && within(a.substr(2), b.substr(2), edits));
}

} // namespace

std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::size_t most_edits = std::min<std::size_t>(2, word.size() / 3);
  for (std::size_t edits = 0; edits <= most_edits; ++edits) {
    for (const std::string_view candidate : candidates) {
      if (within(word, candidate, edits)) {
        return "; did you mean '" + std::string(candidate) + "'?";
      }
    }
  }
  return {};
}

std::string typing_advice(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const auto has = [&](auto... marks) { return ((line.find(marks) != line.npos) || ...); };
  return std::ranges::count(line, '\0') > 1  ? "; the file may be UTF-16: save it as UTF-8"
         : has("//", "/*")                   ? "; a comment starts with '#'"
         : has("\u2013", "\u2014", "\u2212") ? "; the line has a typographic dash: type '-'"
         : has("->", "\u2192", "\u21d2")     ? "; an expectation starts with '=>'"
         : has("\uff1a")                     ? "; the line has a full-width colon: type ':'"
         : has(';') && !has('{') ? "; outside braces, a step ends with its line, and has no ';'"
                                 : "";
}

} // namespace sendcheck::scenario
