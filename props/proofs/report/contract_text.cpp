#include "props/proofs/report/contract_text.h"

#include "support/errors.h"
#include "support/files.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

constexpr std::array parameter_names = {"key",   "key-address", "first", "end",
                                        "count", "header",      "_"};
constexpr std::array key_names = {"", "relative", "relative-indirect", "pointer"};
constexpr std::array finds_names = {"first", "last", "any", "lower", "upper", "floor"};
constexpr std::uint32_t max_offset = 1U << 20;

/// The parts between colons, in lower case and without blanks.
std::vector<std::string> parts_of(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char each : text) {
    if (each == ':') {
      parts.emplace_back();
    } else if (std::isspace(static_cast<unsigned char>(each)) == 0) {
      parts.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
    }
  }
  return parts;
}

template <class Enum>
std::optional<Enum> named(const auto& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() || name.empty()
             ? std::nullopt
             : std::optional(static_cast<Enum>(found - names.begin()));
}

std::optional<IntegerType> integer_type(const std::string& name, unsigned narrowest) {
  for (unsigned width = narrowest; width <= 64; width *= 2) {
    for (const bool is_signed : {false, true}) {
      if (spell(IntegerType{width, is_signed}) == name) {
        return IntegerType{width, is_signed};
      }
    }
  }
  return {};
}

std::uint32_t offset_in(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  std::uint32_t offset = 0;
  const auto [end, error] = std::from_chars(text.data() + (is_hex ? 2 : 0),
                                            text.data() + text.size(), offset, is_hex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size() || offset > max_offset) {
    throw InputError(fmt::format("'{}' is no offset from 0 to {}", text, max_offset));
  }
  return offset;
}

Parameter parse_parameter(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  const std::optional<Kind> kind = named<Kind>(parameter_names, parts[0]);
  if (const auto type = integer_type(parts.back(), 32);
      kind == Kind::count && parts.size() == 2 && type) {
    return {*kind, *type};
  }
  if (kind == Kind::header && parts.size() == 3) {
    const Parameter header{
        .kind = *kind, .count_offset = offset_in(parts[1]), .entries_offset = offset_in(parts[2])};
    if (header.count_offset + 4 > header.entries_offset) {
      throw InputError(fmt::format(
          "--params: in '{}', the 4-byte count must end before the entries start", text));
    }
    return header;
  }
  if (!kind || kind == Kind::count || kind == Kind::header || parts.size() != 1) {
    throw InputError(
        fmt::format("--params: '{}' is none of key, key-address, first, end, count:u32, count:i32, "
                    "count:u64, count:i64, header:COUNT_OFFSET:ENTRIES_OFFSET and _",
                    text));
  }
  return {*kind};
}

std::vector<std::string> each_flag(const Contract& contract) {
  return {fmt::format("--stride {}", contract.stride),
          fmt::format("--key-offset {}", contract.key_offset),
          "--params " + spell(contract.parameters),
          "--key " + spell(contract.key),
          "--finds " + spell(contract.finds),
          "--returns " + spell(contract.returns),
          contract.max_count ? fmt::format("--max-count {}", *contract.max_count) : ""};
}

} // namespace

Parameters parse_parameters(std::string_view text) {
  Parameters parameters;
  for (const std::string& item : split(text, ',')) {
    parameters.push_back(parse_parameter(item));
  }
  const auto count = [&](Kind kind) {
    return std::ranges::count(parameters, kind, &Parameter::kind);
  };
  if (count(Kind::key) + count(Kind::key_address) != 1) {
    throw InputError("--params needs exactly one of key and key-address");
  }
  if (count(Kind::first) + count(Kind::header) != 1 ||
      count(Kind::count) + count(Kind::end) != count(Kind::first)) {
    throw InputError(
        "--params needs the list once: as first and count, as first and end, or as header");
  }
  return parameters;
}

KeyForm parse_key(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  const auto kind = named<KeyForm::Kind>(key_names, parts[0]);
  if (const auto type = integer_type(parts[0], 8); type && parts.size() == 1) {
    return {.type = *type};
  }
  if (!kind || parts.size() != (kind == KeyForm::Kind::pointer ? 2U : 1U)) {
    throw InputError(fmt::format("--key: '{}' is none of u8 to u64, i8 to i64, relative, "
                                 "relative-indirect and pointer:OFFSET",
                                 text));
  }
  return {.kind = *kind, .offset = parts.size() == 2 ? offset_in(parts[1]) : 0};
}

Finds parse_finds(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  if (const auto finds = named<Finds>(finds_names, parts[0]); finds && parts.size() == 1) {
    return *finds;
  }
  throw InputError(fmt::format("--finds: '{}' is none of {}", text, fmt::join(finds_names, ", ")));
}

Returns parse_returns(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  const std::optional<IntegerType> type = integer_type(parts.back(), 32);
  if (parts.size() == 1 ? parts[0] == "pointer"
                        : parts.size() == 2 && parts[0] == "index" && type) {
    return {type};
  }
  throw InputError(fmt::format(
      "--returns: '{}' is none of pointer, index:i32, index:u32, index:i64 and index:u64", text));
}

std::string spell(IntegerType type) {
  return fmt::format("{}{}", type.is_signed ? 'i' : 'u', type.width);
}

std::string spell(const Parameters& parameters) {
  std::vector<std::string> items;
  for (const Parameter& each : parameters) {
    items.push_back(parameter_names.at(static_cast<std::size_t>(each.kind)) +
                    (each.kind == Kind::count ? ":" + spell(each.count_type)
                     : each.kind == Kind::header
                         ? fmt::format(":{}:{}", each.count_offset, each.entries_offset)
                         : ""));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

std::string spell(const KeyForm& key) {
  return key_names.at(static_cast<std::size_t>(key.kind)) +
         (key.kind == KeyForm::Kind::plain     ? spell(key.type)
          : key.kind == KeyForm::Kind::pointer ? fmt::format(":{}", key.offset)
                                               : "");
}

std::string spell(Finds finds) {
  return finds_names.at(static_cast<std::size_t>(finds));
}

std::string spell(const Returns& returns) {
  return returns.index ? "index:" + spell(*returns.index) : "pointer";
}

std::string flags_of(const Contract& contract) {
  std::vector<std::string> flags = each_flag(contract);
  std::erase(flags, "");
  return fmt::format("{}", fmt::join(flags, " "));
}

std::string flags_of(const Contract& contract, const Contract& other) {
  std::vector<std::string> flags = each_flag(contract);
  for (const std::string& shared : each_flag(other)) {
    std::erase(flags, shared);
  }
  std::erase(flags, "");
  return fmt::format("{}", fmt::join(flags, " "));
}

std::string result_in_words(const Contract& contract) {
  constexpr std::array entries = {"the first entry that has the key",
                                  "the last entry that has the key",
                                  "an entry that has the key",
                                  "the first entry that is not below the key",
                                  "the first entry that is above the key",
                                  "the last entry that is not above the key"};
  const std::optional<IntegerType> index = contract.returns.index;
  const bool is_bound = contract.finds == Finds::lower || contract.finds == Finds::upper;
  const char* otherwise = is_bound           ? (index ? "the count" : "the list's end")
                          : !index           ? "null"
                          : index->is_signed ? "-1"
                                             : "all ones";
  return fmt::format("{} {}, or {} if there is none", index ? "the index of" : "a pointer to",
                     entries.at(static_cast<std::size_t>(contract.finds)), otherwise);
}

std::string theorem_of(const Contract& contract) {
  const Parameter* count = contract.parameter(Parameter::Kind::count);
  return fmt::format(
      "for every sorted list of at most {} entries{}, it reads only its input, ends, and returns "
      "{}",
      contract.longest(),
      count != nullptr && count->count_type.is_signed ? " (the count is not negative)" : "",
      result_in_words(contract));
}

} // namespace sendcheck::proofs
