// What arithmetic and condition codes mean, as steps. Knows nothing of encodings. Flags are set as
// on x86-64, which AArch64 differs from only in the sense of its carry.
#pragma once

#include "props/proofs/lift/ir.h"

#include <optional>

namespace sendcheck::proofs {

/// Every register, given the names of the general ones.
std::vector<RegisterInfo> describe_registers(const std::vector<std::string>& general);

/// Numbered as in x86's encoding, where each odd code negates the one before it.
enum class Condition : std::uint8_t { o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g };

/// The steps of one instruction. Operations return a temporary, and set the flags.
class Steps {
public:
  Register emit(Op op, unsigned width, Operand a = {}, Operand b = {}, Operand c = {});
  void set(Register target, Operand value, unsigned width = 64);
  /// A 32-bit write clears the upper half; a narrower one keeps the other bits.
  void write(Register target, Operand value, unsigned width);
  void store(Operand address, Operand value, unsigned width);
  void demand(Operand holds);
  void forget_flags();

  Register add(unsigned width, Operand a, Operand b, bool with_carry = false);
  Register subtract(unsigned width, Operand a, Operand b, bool with_borrow = false);
  Register logic(Op op, unsigned width, Operand a, Operand b);
  Register multiply(unsigned width, Operand a, Operand b);
  /// Counts are from 1 to `width` - 1.
  Register shift_left(unsigned width, Operand a, unsigned count);
  Register shift_right(unsigned width, Operand a, unsigned count, bool arithmetic);

  // These leave the flags alone.
  Register shifted_right(unsigned width, Operand a, unsigned count, bool arithmetic);
  /// The count is taken modulo `width`, which is 32 or 64.
  Register shifted_left_by(unsigned width, Operand a, Operand count);
  Register shifted_right_by(unsigned width, Operand a, Operand count, bool arithmetic);
  Register high_product(unsigned width, Operand a, Operand b, bool is_signed);
  /// Rounds towards zero, and is zero if b is.
  Register quotient(unsigned width, Operand a, Operand b, bool is_signed);
  Register leading_zeros(unsigned width, Operand a);
  /// All ones if the value is negative, and else zero.
  Register sign_mask(unsigned width, Operand value);
  Register sign_of(unsigned width, Operand value);
  Register differ(Operand a, Operand b) { return emit(Op::bit_xor, 1, a, b); }
  /// Nothing for parity, which is not modelled.
  std::optional<Register> holds(Condition condition);

  std::vector<Step> take() { return std::move(steps_); }

private:
  void set_zero_and_sign(unsigned width, Operand result);

  std::vector<Step> steps_;
  std::size_t next_temporary_ = first_temporary;
};

} // namespace sendcheck::proofs
