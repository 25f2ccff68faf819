// Users' text, made fit for a document. A name may hold any bytes.
#pragma once

#include <string>
#include <string_view>

namespace sendcheck {

/// Valid UTF-8 in which invalid bytes and unprintable characters, but for newline and tab, are
/// spelled out as \xff or \u202e. Names that differ in them still look different.
std::string legible(std::string_view text);

/// Legible, and safe as the content or a quoted attribute of an HTML or XML element.
std::string markup_text(std::string_view text);

/// Legible, on one line, and with no meaning in Markdown.
std::string markdown_text(std::string_view text);

/// Legible, between fences that the text cannot close.
std::string markdown_block(std::string_view text, std::string_view language);

/// More backticks than any run of them in `text` has.
std::string markdown_fence(std::string_view text, std::size_t shortest);

/// A C string literal, quotes included, that holds exactly `bytes` and is printable ASCII.
std::string c_string(std::string_view bytes);

/// One word for a shell. No '*' touches its neighbours, so the word cannot end a C comment.
std::string shell_word(std::string_view word);

} // namespace sendcheck
