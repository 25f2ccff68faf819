#include "props/proofs/types/names.h"

#include "props/proofs/elf/dynamic.h"
#include "support/errors.h"

#include <algorithm>
#include <cxxabi.h>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace sendcheck::proofs {
namespace {

using Tokens = std::vector<std::string>;

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

/// One spelling for each type: without `const`, wherever it stood, and without the usual typedefs.
Tokens tokens_of(std::string_view text) {
  static const std::map<std::string, Tokens> spellings = {{"const", {}},
                                                          {"struct", {}},
                                                          {"class", {}},
                                                          {"size_t", {"unsigned", "long"}},
                                                          {"uintptr_t", {"unsigned", "long"}},
                                                          {"uint64_t", {"unsigned", "long"}},
                                                          {"ptrdiff_t", {"long"}},
                                                          {"ssize_t", {"long"}},
                                                          {"intptr_t", {"long"}},
                                                          {"int64_t", {"long"}},
                                                          {"uint32_t", {"unsigned"}},
                                                          {"int32_t", {"int"}},
                                                          {"uint16_t", {"unsigned", "short"}},
                                                          {"int16_t", {"short"}},
                                                          {"uint8_t", {"unsigned", "char"}},
                                                          {"int8_t", {"signed", "char"}}};
  const auto is_of_word = [](char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
  };
  Tokens tokens;
  for (auto next = text.begin(); next != text.end();) {
    const auto end = is_of_word(*next) ? std::find_if_not(next, text.end(), is_of_word) : next + 1;
    const std::string token(std::exchange(next, end), end);
    if (const auto known = spellings.find(token); known != spellings.end()) {
      if (token.ends_with("_t") && tokens.size() >= 3 && tokens.end()[-3] == "std" &&
          tokens.back() == ":") {
        tokens.resize(tokens.size() - 3);
      }
      tokens.insert(tokens.end(), known->second.begin(), known->second.end());
    } else if (token != " " && !(token == "int" && !tokens.empty() &&
                                 (tokens.back() == "unsigned" || tokens.back() == "long" ||
                                  tokens.back() == "short"))) {
      tokens.push_back(token);
    }
  }
  return tokens;
}

/// People may leave out the scopes in front of any name, template arguments and parameters.
bool is_short_for(const Tokens& given, std::size_t at, const Tokens& full, std::size_t position) {
  if (at == given.size()) {
    return position < full.size()
               ? full[position] == "(" || full[position] == "<" || full[position] == "["
               : given.back() == ")";
  }
  if (position == full.size()) {
    return false;
  }
  if (given[at] == full[position] && is_short_for(given, at + 1, full, position + 1)) {
    return true;
  }
  if (full[position] == "<" && given[at] != "<") {
    for (int depth = 0; position < full.size(); ++position) {
      depth += full[position] == "<" ? 1 : full[position] == ">" ? -1 : 0;
      if (depth == 0) {
        return is_short_for(given, at, full, position + 1);
      }
    }
  }
  return at > 0 && given[at - 1] != ":" && position + 3 < full.size() &&
         full[position + 1] == ":" && is_short_for(given, at, full, position + 3);
}

/// The name must be the function's own, and not one within its types.
bool names(const Tokens& given, const Tokens& full) {
  int depth = 0;
  for (std::size_t start = 0; start < full.size(); ++start) {
    if (depth == 0 && is_short_for(given, 0, full, start)) {
      const auto own_end =
          std::find(full.begin() + static_cast<std::ptrdiff_t>(start), full.end(), ")");
      // What is local to a function, such as a lambda, has that function as its scope.
      const bool is_scope =
          std::ranges::count(given, "(") == 0 && full.end() - own_end > 1 && own_end[1] == ":";
      if (!is_scope) {
        return true;
      }
    }
    depth += full[start] == "<" || full[start] == "("   ? 1
             : full[start] == ">" || full[start] == ")" ? -1
                                                        : 0;
  }
  return false;
}

} // namespace

std::string symbol_for(const std::filesystem::path& file, const std::string& name) {
  constexpr std::size_t most_listed = 20;
  const elf::File opened(file);
  const std::vector<elf::Symbol> symbols = opened.header().e_type == ET_REL
                                               ? elf::static_symbols(opened)
                                               : elf::LinkedFile(opened).symbols;
  const Tokens given = tokens_of(name);
  if (given.empty() || std::ranges::any_of(symbols, [&](const elf::Symbol& each) {
        return each.has_place() && (each.name == name || each.unversioned_name() == name);
      })) {
    return name;
  }
  std::map<std::string, std::string> loose, exact;
  for (const elf::Symbol& symbol : symbols) {
    if (symbol.has_place() && symbol.type() == STT_FUNC && symbol.name.starts_with("_Z") &&
        symbol.name.find(".cold") == std::string_view::npos) {
      const std::string mangled(symbol.unversioned_name()), text = demangled(mangled);
      const Tokens full = tokens_of(text);
      if (text == name || names(given, full)) {
        const bool is_whole = full.size() > given.size() &&
                              std::equal(given.begin(), given.end(), full.begin()) &&
                              full[given.size()] == "(";
        (text == name || is_whole ? exact : loose)[mangled] = text;
      }
    }
  }
  const auto& found = exact.empty() ? loose : exact;
  if (found.size() <= 1) {
    return found.empty() ? name : found.begin()->first;
  }
  std::string message =
      fmt::format("{}: {} names {} functions. Give one of these to --symbol:", opened.name(), name,
                  found.size());
  for (auto each = found.begin();
       each != found.end() &&
       std::distance(found.begin(), each) < static_cast<std::ptrdiff_t>(most_listed);
       ++each) {
    message += fmt::format("\n  '{}'", each->second);
  }
  throw InputError(message);
}

} // namespace sendcheck::proofs
