// A function's types, from the DWARF in its file.
#pragma once

#include "props/proofs/report/contract.h"

#include <filesystem>
#include <memory>

namespace sendcheck::proofs {

struct Type;

/// A type, without what it contains.
struct Scalar {
  enum class Kind : std::uint8_t { integer, pointer, record, unknown };

  Kind kind = Kind::unknown;
  std::string name = {};
  std::uint32_t size = 0;
  bool is_signed = false;
  std::shared_ptr<const Type> pointee = {}; ///< Null for void, and past the second pointer.

  [[nodiscard]] IntegerType as_integer() const { return {8 * size, is_signed}; }
};

struct Type : Scalar {
  struct Field {
    std::uint32_t offset;
    Scalar type;
  };

  /// The integers and pointers in it, however deeply. Such a type is its own one field.
  std::vector<Field> fields = {};
  /// Of a record that ends in an array of open length: the array's offset, and its element.
  std::uint32_t tail_offset = 0;
  std::shared_ptr<const Type> tail = {};
};

struct Signature {
  std::vector<Scalar> parameters; ///< One for each register, so a small record gives its fields.
  Scalar result;
};

/// Nothing if the file does not describe the function, or if an argument is not passed in general
/// registers.
std::optional<Signature> read_signature(const std::filesystem::path& file,
                                        const std::string& symbol);

} // namespace sendcheck::proofs
