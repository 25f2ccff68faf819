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

// Registers 0 to 31 are the general ones. These follow, on every architecture.
inline constexpr Register carry{32}, zero{33}, sign{34}, overflow{35};
/// What the loader added to the file's addresses: a multiple of 4096.
inline constexpr Register image_base{36};
/// Vectors are only ever cleared, so one word stands for the low 128 bits of each, and another for
/// all that is above those.
inline constexpr std::array result_vectors = {Register{37}, Register{38}, Register{39},
                                              Register{40}};
inline constexpr Register upper_vector_halves{41};
/// Counts the zeros pushed on the x87 stack.
inline constexpr Register x87_zeros{42};
inline constexpr std::size_t first_temporary = 43, register_count = 80;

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
  divide, ///< Unsigned. Zero if b is zero.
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

/// A call pushes its return address, and `leave` returns, in ways that no step shows.
enum class Flow : std::uint8_t { next, jump, branch, leave, call, computed_jump };

struct Instruction {
  std::uint64_t address = 0;
  std::size_t size = 0;
  std::string text;
  std::vector<Step> steps;
  Flow flow = Flow::next;
  Register condition{};          ///< A branch is taken if this is not zero.
  std::uint64_t destination = 0; ///< Of a jump, branch or call.
  Register computed_destination{};
  /// False for what only the send entries may use: calls, computed jumps, addresses in the image,
  /// vector registers and ordered loads.
  bool is_self_contained = true;

  [[nodiscard]] std::string location() const;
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
  std::uint64_t stack_alignment; ///< What the processor demands of the stack pointer.
  /// Decodes the instruction that `bytes` starts with. Throws Undecided unless it is whitelisted.
  Instruction (*decode)(std::span<const std::uint8_t> bytes, std::uint64_t address);
};

} // namespace sendcheck::proofs
