// The form that machine code of every architecture is lifted to.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// Holds an unsigned 64-bit value. Flags, temporaries and stack slots are registers too.
enum class Register : std::uint8_t {};

constexpr std::size_t index_of(Register reg) {
  return static_cast<std::size_t>(reg);
}

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned width) {
  return width >= 64 ? value : value & ((std::uint64_t{1} << width) - 1);
}

constexpr std::int64_t as_signed(std::uint64_t value, unsigned width) {
  return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

struct Operand {
  Operand() = default;
  Operand(Register source) : is_register(true), reg(source) {}
  Operand(std::uint64_t value) : constant(value) {}

  bool is_register = false;
  Register reg{};
  std::uint64_t constant = 0;
};

/// An operation sees the low `width` bits of its operands a, b and c, and its result is
/// zero-extended from `width` bits, unless a comment says otherwise.
enum class Op : std::uint8_t {
  copy,
  add,
  subtract,
  multiply,
  bit_and,
  bit_or,
  bit_xor,
  shift_right, ///< Logical, by the constant b.
  sign_extend, ///< From `width` to 64 bits.
  equal,
  below,     ///< Unsigned a < b.
  select,    ///< b if a is not zero, else c.
  load,      ///< `width` bits from the 64-bit address a.
  store,     ///< b to the 64-bit address a. Has no target.
  arbitrary, ///< What the architecture leaves undefined.
};

struct Step {
  Op op;
  unsigned width;
  Register target;
  std::array<Operand, 3> operands = {};
};

enum class Flow : std::uint8_t { next, jump, branch, leave };

struct Instruction {
  std::uint64_t address = 0;
  std::size_t size = 0;
  std::string text;
  std::vector<Step> steps;
  Flow flow = Flow::next;
  Register condition{};          ///< A branch is taken if this is not zero.
  std::uint64_t destination = 0; ///< Of a jump or branch.
};

struct RegisterInfo {
  std::string name;
  unsigned width = 64;
};

struct Architecture {
  std::string name;
  std::vector<RegisterInfo> registers;
  std::vector<Register> arguments;
  std::vector<Register> preserved; ///< Includes the stack pointer.
  Register result;
  Register stack_pointer;
  std::int64_t red_zone; ///< Bytes below the stack pointer that signal handlers leave alone.
  /// Decodes the instruction that `bytes` starts with. Throws Undecided unless it is whitelisted.
  Instruction (*decode)(std::span<const std::uint8_t> bytes, std::uint64_t address);
};

} // namespace sendcheck::proofs
