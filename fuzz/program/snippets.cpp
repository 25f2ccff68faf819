#include "fuzz/program/snippets.h"

#include <sstream>
#include <utility>

namespace sendcheck::fuzz::program {

namespace {

bool holds(const std::string& condition, const Features& features) {
  std::istringstream words(condition);
  for (std::string word; words >> word;) {
    if (word[0] == '!' ? features.contains(word.substr(1)) : !features.contains(word)) {
      return false;
    }
  }
  return true;
}

} // namespace

void Snippets::add(std::string_view text, const Features& features) {
  std::istringstream lines{std::string(text.substr(text.find("//: ")))};
  std::string standing;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("//: ")) {
      std::istringstream names(line.substr(4));
      for (std::string name; names >> name;) {
        by_name_[name] = texts_.size();
      }
      texts_.emplace_back();
      standing.clear();
      continue;
    }
    if (line.starts_with("//?")) {
      standing = line.substr(3);
      continue;
    }
    const std::size_t mark = line.rfind(" //? ");
    if (holds(mark == line.npos ? standing : line.substr(mark + 5), features)) {
      texts_.back() += line.substr(0, mark) + '\n';
    }
  }
}

void Snippets::define(std::initializer_list<const char*> names, std::string text) {
  for (const char* name : names) {
    by_name_[name] = texts_.size();
  }
  texts_.push_back(std::move(text));
}

std::string Snippets::take_for(std::string_view code) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::string needed;
  for (std::size_t at = 0, end = 0; at < code.size(); at = std::max(end, at + 1)) {
    end = code.find_first_not_of(letters, at);
    if (code.substr(at).starts_with("/*")) {
      end = code.find("*/", at);
    } else if (code[at] == '"') {
      for (end = at + 1; code[end++] != '"';) {
        end += code[end - 1] == '\\' ? 1 : 0;
      }
    } else if (const auto known = by_name_.find(code.substr(at, end - at));
               known != by_name_.end()) {
      const std::string text = std::exchange(texts_[known->second], {});
      needed += take_for(text);
      needed += text + (text.empty() || text.ends_with("\n\n") ? "" : "\n");
    }
  }
  return needed;
}

} // namespace sendcheck::fuzz::program
