// The C that programs are put together from. A program gets just the snippets that it mentions.
//
// In the files of snippets/, "//: NAME..." starts the snippet that defines those names. A line that
// ends in "//? FEATURE" or "//? !FEATURE" is kept only with, or without, that feature; several such
// words must all hold. On a line of its own, the mark is for the lines below that have none, up to
// the next such line or snippet.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace sendcheck::fuzz::program {

using Features = std::set<std::string, std::less<>>;

std::string_view snippet_file(std::string_view name);

class Snippets {
public:
  /// A later snippet takes the place of an earlier one with its name.
  void add(std::string_view text, const Features& features);
  /// One that is written for this program, and may hold any text.
  void define(std::initializer_list<const char*> names, std::string text);
  /// Those that `code` needs and that have not been taken yet, each after those that it needs.
  std::string take_for(std::string_view code);

private:
  std::vector<std::string> texts_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
};

} // namespace sendcheck::fuzz::program
