#include "props/proofs/lift/steps.h"

#include <stdexcept>

namespace sendcheck::proofs {

std::vector<RegisterInfo> describe_registers(const std::vector<std::string>& general) {
  std::vector<RegisterInfo> registers(register_count, {"temporary"});
  for (std::size_t index = 0; index < index_of(carry); ++index) {
    registers[index].name = index < general.size() ? general[index] : "unused";
  }
  std::size_t next = index_of(carry);
  for (const char* name : {"carry", "zero", "sign", "less"}) {
    registers[next++] = {name, 1};
  }
  for (const char* name : {"the image's base", "vector 0", "vector 1", "vector 2", "vector 3",
                           "the upper half of a vector", "the x87 stack", "the stack guard"}) {
    registers[next++] = {name};
  }
  return registers;
}

Register Steps::emit(Op op, unsigned width, Operand a, Operand b, Operand c) {
  if (next_temporary_ == index_of(spare)) {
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
  } else {
    set(target, emit(Op::insert, width, target, value));
  }
}

void Steps::store(Operand address, Operand value, unsigned width) {
  steps_.push_back({Op::store, width, {}, {address, value}});
}

void Steps::demand(Operand holds) {
  steps_.push_back({Op::demand, 1, {}, {holds}});
}

void Steps::forget_flags() {
  for (const Register flag : {carry, zero, sign, signed_less}) {
    set(flag, emit(Op::arbitrary, 1));
  }
}

Register Steps::sign_mask(unsigned width, Operand value) {
  return emit(Op::subtract, width, 0, sign_of(width, value));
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
  const Register overflow = emit(Op::bit_and, 1, a_flipped, differ(sign_of(width, b), sign));
  set(signed_less, differ(sign, overflow));
  return result;
}

Register Steps::subtract(unsigned width, Operand a, Operand b, bool with_borrow) {
  // `sbb eax, eax` does not depend on eax, so it must not keep eax alive.
  if (a.is_register && b.is_register && a.reg == b.reg) {
    a = b = 0;
  }
  Register result = emit(Op::subtract, width, a, b);
  const std::uint64_t half = std::uint64_t{1} << (width - 1);
  const Register biased = emit(Op::add, width, a, half);
  Register is_less = emit(Op::below, width, biased, emit(Op::add, width, b, half));
  const Register same = emit(Op::equal, width, a, b);
  Register borrowed = emit(Op::below, width, a, b);
  if (with_borrow) {
    result = emit(Op::subtract, width, result, carry);
    const Register tips = emit(Op::bit_and, 1, carry, same);
    borrowed = emit(Op::bit_or, 1, borrowed, tips);
    is_less = emit(Op::bit_or, 1, is_less, tips);
  }
  set(carry, borrowed);
  // Comparing the operands spares the solver a difference that may wrap around.
  set(zero, with_borrow ? emit(Op::equal, width, result, 0) : same);
  set(sign, sign_of(width, result));
  set(signed_less, is_less);
  return result;
}

Register Steps::logic(Op op, unsigned width, Operand a, Operand b) {
  // `xor eax, eax` does not depend on eax, so it must not keep eax alive.
  const bool clears = op == Op::bit_xor && a.is_register && b.is_register && a.reg == b.reg;
  const Register result = clears ? emit(Op::copy, width, 0) : emit(op, width, a, b);
  set(carry, 0);
  set_zero_and_sign(width, result);
  set(signed_less, sign);
  return result;
}

Register Steps::multiply(unsigned width, Operand a, Operand b) {
  // Carry and overflow are defined, but a proof that holds for any value holds for that one.
  forget_flags();
  return emit(Op::multiply, width, a, b);
}

Register Steps::shift_left(unsigned width, Operand a, unsigned count) {
  const Register result = emit(Op::multiply, width, a, std::uint64_t{1} << count);
  set(carry, emit(Op::shift_right, width, a, width - count), 1);
  set_zero_and_sign(width, result);
  set(signed_less, count == 1 ? carry : emit(Op::arbitrary, 1));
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
  set(signed_less, count == 1 ? sign_of(width, a) : emit(Op::arbitrary, 1));
  return result;
}

Register Steps::shifted_left_by(unsigned width, Operand a, Operand count) {
  return emit(Op::multiply, width, a, emit(Op::power_of_two, width == 64 ? 6 : 5, count));
}

Register Steps::shifted_right_by(unsigned width, Operand a, Operand count, bool arithmetic) {
  const Register divisor = emit(Op::power_of_two, width == 64 ? 6 : 5, count);
  const Operand flip = arithmetic ? sign_mask(width, a) : Operand(0);
  const Register size = emit(Op::divide, width, emit(Op::bit_xor, width, a, flip), divisor);
  return emit(Op::bit_xor, width, size, flip);
}

Register Steps::high_product(unsigned width, Operand a, Operand b, bool is_signed) {
  if (width == 32) {
    const Op extend = is_signed ? Op::sign_extend : Op::copy;
    const Register left = emit(extend, 32, a);
    return emit(Op::shift_right, 64, emit(Op::multiply, 64, left, emit(extend, 32, b)), 32);
  }
  Register high = emit(Op::multiply_high, 64, a, b);
  if (is_signed) {
    high = emit(Op::subtract, 64, high, emit(Op::select, 64, sign_of(64, a), b, 0));
    high = emit(Op::subtract, 64, high, emit(Op::select, 64, sign_of(64, b), a, 0));
  }
  return high;
}

Register Steps::quotient(unsigned width, Operand a, Operand b, bool is_signed) {
  if (!is_signed) {
    return emit(Op::divide, width, a, b);
  }
  const auto negated_if = [&](Operand condition, Operand value) {
    return emit(Op::select, width, condition, emit(Op::subtract, width, 0, value), value);
  };
  const Register a_sign = sign_of(width, a), b_sign = sign_of(width, b);
  const Register dividend = negated_if(a_sign, a);
  const Register size = emit(Op::divide, width, dividend, negated_if(b_sign, b));
  return negated_if(differ(a_sign, b_sign), size);
}

Register Steps::leading_zeros(unsigned width, Operand a) {
  return emit(Op::subtract, width, width, emit(Op::bit_width, width, a));
}

std::optional<Register> Steps::holds(Condition condition) {
  const auto code = static_cast<unsigned>(condition);
  const auto negated_if_odd = [&](Register value) { return differ(value, code & 1); };
  switch (static_cast<Condition>(code & ~1U)) {
  case Condition::o:
    return negated_if_odd(differ(sign, signed_less));
  case Condition::b:
    return negated_if_odd(carry);
  case Condition::e:
    return negated_if_odd(zero);
  case Condition::be:
    return negated_if_odd(emit(Op::bit_or, 1, carry, zero));
  case Condition::s:
    return negated_if_odd(sign);
  case Condition::l:
    return negated_if_odd(signed_less);
  case Condition::le:
    return negated_if_odd(emit(Op::bit_or, 1, zero, signed_less));
  default:
    return std::nullopt;
  }
}

} // namespace sendcheck::proofs
