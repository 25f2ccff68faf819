// What a search is given, and what it must give back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::proofs {

struct IntegerType {
  unsigned width = 64;
  bool is_signed = false;

  [[nodiscard]] __int128 lowest() const { return is_signed ? -(__int128{1} << (width - 1)) : 0; }
  [[nodiscard]] __int128 highest() const { return lowest() + (__int128{1} << width) - 1; }
  bool operator==(const IntegerType&) const = default;
};

struct Parameter {
  enum class Kind : std::uint8_t { key, key_address, first, end, count, header, unused };

  Kind kind;
  IntegerType count_type = {32, false};
  std::uint32_t count_offset = 0, entries_offset = 0; ///< In a header.

  bool operator==(const Parameter&) const = default;
};
using Parameters = std::vector<Parameter>;

/// How an entry's key field gives its key.
struct KeyForm {
  enum class Kind : std::uint8_t { plain, relative, relative_indirect, pointer };

  Kind kind = Kind::plain;
  IntegerType type = {};    ///< Of the key.
  std::uint32_t offset = 0; ///< Of the key, in the record that the field points to.

  [[nodiscard]] bool is_relative() const {
    return kind == Kind::relative || kind == Kind::relative_indirect;
  }
  [[nodiscard]] bool is_indirect() const {
    return kind == Kind::pointer || kind == Kind::relative_indirect;
  }
  [[nodiscard]] unsigned field_size() const { return is_relative() ? 4 : type.width / 8; }
  bool operator==(const KeyForm&) const = default;
};

enum class Finds : std::uint8_t { first, last, any, lower, upper, floor };

struct Returns {
  std::optional<IntegerType> index = {}; ///< Otherwise a pointer.

  [[nodiscard]] unsigned width() const { return index ? index->width : 64; }
  bool operator==(const Returns&) const = default;
};

struct Contract {
  std::uint32_t stride = 0;
  std::uint32_t key_offset = 0;
  Parameters parameters = {
      {Parameter::Kind::key}, {Parameter::Kind::first}, {Parameter::Kind::count}};
  KeyForm key = {};
  Finds finds = Finds::first;
  Returns returns = {};
  std::optional<std::uint64_t> max_count = {};

  /// Null if there is none of that kind.
  [[nodiscard]] const Parameter* parameter(Parameter::Kind kind) const;
  /// The least of `max_count` and what the count, the result and the address space can hold.
  [[nodiscard]] std::uint64_t longest() const;
  [[nodiscard]] bool key_fits() const {
    return std::uint64_t{key_offset} + key.field_size() <= stride;
  }
  bool operator==(const Contract&) const = default;
};

/// The parts of a contract that the user gave.
struct ContractFlags {
  std::optional<std::uint32_t> stride = {}, key_offset = {};
  std::optional<Parameters> parameters = {};
  std::optional<KeyForm> key = {};
  std::optional<Finds> finds = {};
  std::optional<Returns> returns = {};
  std::optional<std::uint64_t> max_count = {};

  /// With the parts that were given in place of its own.
  [[nodiscard]] Contract applied_to(Contract contract) const;
};

} // namespace sendcheck::proofs
