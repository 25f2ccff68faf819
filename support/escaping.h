// Users' text, made fit for a document. A name may hold any bytes.
#pragma once

#include <string>
#include <string_view>

namespace sendcheck::fuzz::evidence {

/// Valid UTF-8 in which invalid bytes and unprintable characters, but for newline and tab, are
/// spelled out as \xff or \u202e. Names that differ in them still look different.
std::string legible(std::string_view text);

/// Legible, and safe as the content or a quoted attribute of an HTML or XML element.
std::string markup_text(std::string_view text);

/// One word for a shell. No '*' touches its neighbours, so the word cannot end a C comment.
std::string shell_word(std::string_view word);

} // namespace sendcheck::fuzz::evidence
