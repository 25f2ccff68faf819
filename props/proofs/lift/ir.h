// The form that machine code of every architecture is lifted to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// Holds an unsigned 64-bit value. Flags, temporaries and stack slots are registers too.
enum class Register : std::uint16_t {};

constexpr std::size_t index_of(Register reg) {
  return static_cast<std::size_t>(reg);
}

// Registers 0 to 31 are the general ones. These follow, on every architecture.
// The last stands for sign != overflow, since that is what a signed comparison reads.
inline constexpr Register carry{32}, zero{33}, sign{34}, signed_less{35};
/// What the loader added to the file's addresses: a multiple of 4096.
inline constexpr Register image_base{36};
/// Vectors are only ever cleared, so one word stands for the low 128 bits of each, and another for
/// all that is above those.
inline constexpr std::array result_vectors = {Register{37}, Register{38}, Register{39},
                                              Register{40}};
inline constexpr Register upper_vector_halves{41};
/// Counts the zeros pushed on the x87 stack.
inline constexpr Register x87_zeros{42};
/// The stack protector's secret, which does not change during a call.
inline constexpr Register stack_guard{43};
inline constexpr std::size_t first_temporary = 44, register_count = 88;
/// Temporaries that no decoder uses, for the steps that are added to an instruction later.
inline constexpr Register spare{register_count - 2}, second_spare{register_count - 1};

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
  multiply_high, ///< The upper half of the unsigned 128-bit product.
  divide,        ///< Unsigned. Zero if b is zero.
  bit_and,
  bit_or,
  bit_xor,
  shift_right,  ///< Logical, by the constant b.
  sign_extend,  ///< From `width` to 64 bits.
  insert,       ///< All 64 bits of a, with the low `width` replaced by those of b.
  power_of_two, ///< 2 to the a, which is below 64. The result has 64 bits.
  bit_width,    ///< How many bits a needs.
  equal,
  below,     ///< Unsigned a < b.
  select,    ///< b if a is not zero, else c.
  load,      ///< `width` bits from the 64-bit address a.
  store,     ///< b to the 64-bit address a. Has no target.
  demand,    ///< Unless a is 1, the instruction traps or is not modelled. Has no target.
  arbitrary, ///< What the architecture leaves undefined.
};

struct Step {
  Op op;
  unsigned width;
  Register target;
  std::array<Operand, 3> operands = {};
  /// Nothing reads the result's bits from `width` up, so it need not be cut to that size.
  bool is_loose = false;

  [[nodiscard]] bool has_target() const { return op != Op::store && op != Op::demand; }
};

/// A call pushes its return address, and `leave` returns, in ways that no step shows.
enum class Flow : std::uint8_t { next, jump, branch, leave, call, computed_jump, computed_call };

/// What AArch64's pointer authentication does to the link register.
enum class Signing : std::uint8_t { none, sign_a, sign_b, authenticate_a, authenticate_b };

struct Instruction {
  std::uint64_t address = 0;
  std::size_t size = 0;
  std::string text;
  std::vector<Step> steps;
  Flow flow = Flow::next;
  Register condition{};          ///< A branch is taken if this is not zero.
  std::uint64_t destination = 0; ///< Of a jump, branch or call.
  Register computed_destination{};
  Signing signing = Signing::none;
  bool is_only_for_entries = false;  ///< Vector registers and ordered loads.
  bool is_only_for_searches = false; ///< What the proof of the send entries has no model of.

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
  unsigned narrowest_argument;     ///< In bits. Callers extend a narrower one to this.
  std::vector<Register> preserved; ///< Includes the stack pointer and any link register.
  Register result;
  Register stack_pointer;
  std::optional<Register> link_register; ///< Without one, a call pushes its return address.
  std::vector<Register> veneer_scratch;  ///< What a linker's stub for a far jump may change.
  std::vector<Register> binding_scratch; ///< What the loader may change as it binds a function.
  std::int64_t red_zone; ///< Bytes below the stack pointer that signal handlers leave alone.
  std::uint64_t stack_alignment; ///< What the processor demands of the stack pointer.
  /// Decodes the instruction that `bytes` starts with. Throws Undecided unless it is whitelisted.
  Instruction (*decode)(std::span<const std::uint8_t> bytes, std::uint64_t address);
};

} // namespace sendcheck::proofs
