#include "props/proofs/check/integers.h"

#include <bit>

namespace sendcheck::proofs {
namespace {

Integer floor_divide(Integer value, Integer divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

Integer nearest_to_zero(Integer value, Integer modulus) {
  return value - modulus * floor_divide(value + modulus / 2, modulus);
}

Integer greatest_common_divisor(Integer a, Integer b) {
  return b == 0 ? (a < 0 ? -a : a) : greatest_common_divisor(b, a % b);
}

/// The same modulo 2^width, with small numbers: 0xffffffffffffffe8 becomes -24.
Linear reduced(const Linear& value, unsigned width) {
  Linear result = nearest_to_zero(value.constant, power_of_two(width));
  for (const auto& [variable, coefficient] : value.coefficients) {
    result.add_term(variable, nearest_to_zero(coefficient, power_of_two(width)));
  }
  return result;
}

} // namespace

Linear Integers::arbitrary(unsigned width) {
  if (width == 0) {
    return 0;
  }
  const Variable value = path_.fresh();
  path_.assume(within(0, value, power_of_two(width)));
  return value;
}

Linear Integers::divide(const Linear& value, Integer divisor) {
  Linear whole;
  Linear rest;
  Integer common = divisor;
  for (const auto& [variable, coefficient] : value.coefficients) {
    // A compiler divides by multiplying with a number that is just over a multiple of 2^64.
    const Integer left = divisor == power_of_two(64)  ? nearest_to_zero(coefficient, divisor)
                         : coefficient % divisor == 0 ? 0
                                                      : coefficient;
    whole.add_term(variable, (coefficient - left) / divisor);
    rest.add_term(variable, left);
    common = greatest_common_divisor(common, left);
  }
  if (rest.is_constant()) {
    return whole + floor_divide(value.constant, divisor);
  }
  divisor /= common;
  for (auto& each : rest.coefficients) {
    each.second /= common;
  }
  rest.constant = floor_divide(value.constant, common);
  for (const Quotient& known : quotients_) {
    if (known.divisor == divisor && known.dividend == rest) {
      return whole + known.value;
    }
  }
  quotients_.push_back({rest, divisor, find_quotient(rest, divisor)});
  return whole + quotients_.back().value;
}

Linear Integers::find_quotient(const Linear& dividend, Integer divisor) {
  const auto is_quotient = [&](const Linear& quotient) {
    return within(0, dividend - divisor * quotient, divisor);
  };
  // Most arithmetic provably never wraps, or always does. That needs no new variable.
  if (divisor >= 256) {
    for (const Integer guess : {0, -1}) {
      if (path_.entails(is_quotient(guess))) {
        return guess;
      }
    }
  }
  const Variable quotient = path_.fresh();
  path_.assume(is_quotient(quotient));
  return quotient;
}

Linear Integers::truncate(const Linear& value, unsigned width) {
  const Linear small = reduced(value, width);
  return small - power_of_two(width) * divide(small, power_of_two(width));
}

Linear Integers::multiply(const Linear& a, const Linear& b) {
  if (b.is_constant()) {
    return reduced(b, 64).constant * reduced(a, 64);
  }
  return a.is_constant() ? multiply(b, a) : arbitrary(64);
}

Linear Integers::multiply_high(const Linear& a, const Linear& b) {
  if (!b.is_constant()) {
    return a.is_constant() ? multiply_high(b, a) : arbitrary(64);
  }
  // In halves, since the product of the constants may need all 128 bits.
  const Integer half = power_of_two(32);
  const Integer low = a.constant % half, high = a.constant / half;
  const Integer whole = high * b.constant / half,
                left = high * b.constant % half * half + low * b.constant;
  return whole + divide(b.constant * (a - a.constant) + left, power_of_two(64));
}

Linear Integers::quotient(const Linear& a, const Linear& b, unsigned width) {
  return b.is_constant() && b.constant > 0 ? divide(a, b.constant) : arbitrary(width);
}

Linear Integers::shift_right(const Linear& value, unsigned count) {
  return divide(value, power_of_two(count));
}

Linear Integers::keep_bits(const Linear& value, std::uint64_t mask, unsigned width) {
  Linear kept;
  while (mask != 0) {
    const auto start = static_cast<unsigned>(std::countr_zero(mask));
    const auto end = start + static_cast<unsigned>(std::countr_one(mask >> start));
    const Linear below_end = end == width ? value : truncate(value, end);
    kept = kept + power_of_two(start) * shift_right(below_end, start);
    mask = end == 64 ? 0 : mask >> end << end;
  }
  return kept;
}

Linear Integers::bit_and(const Linear& a, const Linear& b, unsigned width) {
  if (a == b) {
    return a;
  }
  if (b.is_constant()) {
    return keep_bits(a, static_cast<std::uint64_t>(b.constant), width);
  }
  if (a.is_constant()) {
    return bit_and(b, a, width);
  }
  if (path_.decide(same(a, b))) {
    return a;
  }
  if (is_zero(a) || is_zero(b)) {
    return 0;
  }
  for (const auto& [left, right, known] : conjunctions_) {
    if ((left == a && right == b) || (left == b && right == a)) {
      return known;
    }
  }
  // Unequal values differ in some bit, which is how compilers compare them with xor.
  const Linear both = arbitrary(width);
  path_.assume(
      all_of({at_most(both, a), at_most(both, b), less(a + b - both, power_of_two(width))}));
  conjunctions_.push_back({a, b, both});
  return both;
}

} // namespace sendcheck::proofs
