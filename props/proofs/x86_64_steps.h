// What x86-64 arithmetic and condition codes mean, as steps. Knows nothing of encodings.
#pragma once

#include "props/proofs/ir.h"

#include <optional>

namespace sendcheck::proofs::x86 {

inline constexpr Register rax{0}, rcx{1}, rdx{2}, rbx{3}, rsp{4}, rbp{5}, rsi{6}, rdi{7};
inline constexpr Register carry{16}, zero{17}, sign{18}, overflow{19};
inline constexpr std::size_t first_temporary = 20;
inline constexpr std::size_t register_count = 56;

/// Numbered as in the encoding, where each odd code negates the one before it.
enum class Condition : std::uint8_t { o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g };

/// The steps of one instruction. Operations return a temporary, and set the flags.
class Steps {
public:
  Register emit(Op op, unsigned width, Operand a = {}, Operand b = {}, Operand c = {});
  void set(Register target, Operand value, unsigned width = 64);
  /// A 32-bit write clears the upper half; a narrower one keeps the other bits.
  void write(Register target, Operand value, unsigned width);
  void store(Operand address, Operand value, unsigned width);

  Register add(unsigned width, Operand a, Operand b, bool with_carry = false);
  Register subtract(unsigned width, Operand a, Operand b, bool with_borrow = false);
  Register logic(Op op, unsigned width, Operand a, Operand b);
  Register multiply(unsigned width, Operand a, Operand b);
  /// Counts are from 1 to `width` - 1.
  Register shift_left(unsigned width, Operand a, unsigned count);
  Register shift_right(unsigned width, Operand a, unsigned count, bool arithmetic);
  /// Nothing for parity, which is not modelled.
  std::optional<Register> holds(Condition condition);

  std::vector<Step> take() { return std::move(steps_); }

private:
  Register sign_of(unsigned width, Operand value);
  Register differ(Operand a, Operand b) { return emit(Op::bit_xor, 1, a, b); }
  void set_zero_and_sign(unsigned width, Operand result);

  std::vector<Step> steps_;
  std::size_t next_temporary_ = first_temporary;
};

} // namespace sendcheck::proofs::x86
