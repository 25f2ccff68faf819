#include "props/proofs/lift/steps.h"

#include <stdexcept>

namespace sendcheck::proofs {

std::vector<RegisterInfo> describe_registers(const std::vector<std::string>& general) {
  std::vector<RegisterInfo> registers(register_count, {"temporary"});
  for (std::size_t index = 0; index < index_of(carry); ++index) {
    registers[index].name = index < general.size() ? general[index] : "unused";
  }
  std::size_t next = index_of(carry);
  for (const char* name : {"carry", "zero", "sign", "overflow"}) {
    registers[next++] = {name, 1};
  }
  for (const char* name : {"the image's base", "vector 0", "vector 1", "vector 2", "vector 3",
                           "the upper half of a vector", "the x87 stack"}) {
    registers[next++] = {name};
  }
  return registers;
}

Register Steps::emit(Op op, unsigned width, Operand a, Operand b, Operand c) {
  if (next_temporary_ == register_count) {
    throw std::logic_error("an instruction needs more temporaries than there are");
  }
  const auto target = static_cast<Register>(next_temporary_++);
  steps_.push_back({op, width, target, {a, b, c}});
  return target;
}

void Steps::set(Register target, Operand value, unsigned width) {
  steps_.push_back({Op::copy, width, target, {value}});
}

void Steps::write(Register target, Operand value, unsigned width) {
  if (width >= 32) {
    set(target, value, width);
    return;
  }
  const Register kept = emit(Op::subtract, 64, target, emit(Op::copy, width, target));
  set(target, emit(Op::add, 64, kept, emit(Op::copy, width, value)));
}

void Steps::store(Operand address, Operand value, unsigned width) {
  steps_.push_back({Op::store, width, {}, {address, value}});
}

Register Steps::sign_of(unsigned width, Operand value) {
  return emit(Op::below, width, low_bits(UINT64_MAX, width - 1), value);
}

void Steps::set_zero_and_sign(unsigned width, Operand result) {
  set(zero, emit(Op::equal, width, result, 0));
  set(sign, sign_of(width, result));
}

Register Steps::add(unsigned width, Operand a, Operand b, bool with_carry) {
  Register result = emit(Op::add, width, a, b);
  Operand carried_round = 0;
  if (with_carry) {
    result = emit(Op::add, width, result, carry);
    carried_round = emit(Op::bit_and, 1, carry, emit(Op::equal, width, result, a));
  }
  set(carry, emit(Op::bit_or, 1, emit(Op::below, width, result, a), carried_round));
  set_zero_and_sign(width, result);
  const Register a_flipped = differ(sign_of(width, a), sign);
  set(overflow, emit(Op::bit_and, 1, a_flipped, differ(sign_of(width, b), sign)));
  return result;
}

Register Steps::subtract(unsigned width, Operand a, Operand b, bool with_borrow) {
  Register result = emit(Op::subtract, width, a, b);
  const Register same = emit(Op::equal, width, a, b);
  Register borrowed = emit(Op::below, width, a, b);
  if (with_borrow) {
    result = emit(Op::subtract, width, result, carry);
    borrowed = emit(Op::bit_or, 1, borrowed, emit(Op::bit_and, 1, carry, same));
  }
  set(carry, borrowed);
  // Comparing the operands spares the solver a difference that may wrap around.
  set(zero, with_borrow ? emit(Op::equal, width, result, 0) : same);
  set(sign, sign_of(width, result));
  const Register a_sign = sign_of(width, a);
  const Register signs_differ = differ(a_sign, sign_of(width, b));
  set(overflow, emit(Op::bit_and, 1, signs_differ, differ(a_sign, sign)));
  return result;
}

Register Steps::logic(Op op, unsigned width, Operand a, Operand b) {
  // `xor eax, eax` does not depend on eax, so it must not keep eax alive.
  const bool clears = op == Op::bit_xor && a.is_register && b.is_register && a.reg == b.reg;
  const Register result = clears ? emit(Op::copy, width, 0) : emit(op, width, a, b);
  set(carry, 0);
  set(overflow, 0);
  set_zero_and_sign(width, result);
  return result;
}

Register Steps::multiply(unsigned width, Operand a, Operand b) {
  // Carry and overflow are defined, but a proof that holds for any value holds for that one.
  for (const Register flag : {carry, zero, sign, overflow}) {
    set(flag, emit(Op::arbitrary, 1));
  }
  return emit(Op::multiply, width, a, b);
}

Register Steps::shift_left(unsigned width, Operand a, unsigned count) {
  const Register result = emit(Op::multiply, width, a, std::uint64_t{1} << count);
  set(carry, emit(Op::shift_right, width, a, width - count), 1);
  set_zero_and_sign(width, result);
  set(overflow, count == 1 ? differ(carry, sign) : emit(Op::arbitrary, 1));
  return result;
}

Register Steps::shifted_right(unsigned width, Operand a, unsigned count, bool arithmetic) {
  const Register result = emit(Op::shift_right, width, a, count);
  if (!arithmetic) {
    return result;
  }
  const std::uint64_t vacated = ~low_bits(UINT64_MAX, width - count);
  return emit(Op::add, width, result, emit(Op::select, width, sign_of(width, a), vacated, 0));
}

Register Steps::shift_right(unsigned width, Operand a, unsigned count, bool arithmetic) {
  const Register result = shifted_right(width, a, count, arithmetic);
  set(carry, emit(Op::shift_right, width, a, count - 1), 1);
  set_zero_and_sign(width, result);
  const Operand after_one = arithmetic ? Operand(0) : sign_of(width, a);
  set(overflow, count == 1 ? after_one : emit(Op::arbitrary, 1));
  return result;
}

std::optional<Register> Steps::holds(Condition condition) {
  const auto code = static_cast<unsigned>(condition);
  const auto negated_if_odd = [&](Register value) { return differ(value, code & 1); };
  switch (static_cast<Condition>(code & ~1U)) {
  case Condition::o:
    return negated_if_odd(overflow);
  case Condition::b:
    return negated_if_odd(carry);
  case Condition::e:
    return negated_if_odd(zero);
  case Condition::be:
    return negated_if_odd(emit(Op::bit_or, 1, carry, zero));
  case Condition::s:
    return negated_if_odd(sign);
  case Condition::l:
    return negated_if_odd(differ(sign, overflow));
  case Condition::le:
    return negated_if_odd(emit(Op::bit_or, 1, zero, differ(sign, overflow)));
  default:
    return std::nullopt;
  }
}

} // namespace sendcheck::proofs
