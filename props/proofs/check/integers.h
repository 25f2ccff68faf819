// The back end whose values are integers, with exact wrap-around. What is not linear, such as the
// product of two unknowns, gives an arbitrary value: that can lose a proof but not make one.
#pragma once

#include "props/proofs/check/path.h"

#include <array>

namespace sendcheck::proofs {

class Integers {
public:
  using Value = Linear;

  explicit Integers(Path& path) : path_(path) {}

  static Value constant(std::uint64_t value) { return Integer{value}; }
  Value arbitrary(unsigned width);
  Value truncate(const Value& value, unsigned width);
  /// Right modulo 2^64.
  Value multiply(const Value& a, const Value& b);
  Value multiply_high(const Value& a, const Value& b);
  Value quotient(const Value& a, const Value& b, unsigned width);
  Value shift_right(const Value& value, unsigned count);
  Value bit_and(const Value& a, const Value& b, unsigned width);
  Value bit_or(const Value& a, const Value& b, unsigned width) {
    return a + b - bit_and(a, b, width);
  }
  Value bit_xor(const Value& a, const Value& b, unsigned width) {
    return a + b - 2 * bit_and(a, b, width);
  }
  Value equal(const Value& a, const Value& b) { return path_.decide(same(a, b)) ? 1 : 0; }
  Value below(const Value& a, const Value& b) { return path_.decide(less(a, b)) ? 1 : 0; }
  bool is_zero(const Value& value) { return path_.decide(same(value, 0)); }

  /// Rounds down. The divisor is positive.
  Value divide(const Value& value, Integer divisor);
  [[nodiscard]] Path& path() const { return path_; }

private:
  struct Quotient {
    Linear dividend;
    Integer divisor;
    Linear value;
  };

  Value find_quotient(const Value& dividend, Integer divisor);
  Value keep_bits(const Value& value, std::uint64_t mask, unsigned width);

  Path& path_;
  std::vector<Quotient> quotients_;
  std::vector<std::array<Linear, 3>> conjunctions_; ///< Two operands, and their common bits.
};

} // namespace sendcheck::proofs
