// The back end whose values are 64-bit vectors, written as SMT-LIB terms. It is exact.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// A term plus a constant, so that most addresses can be compared without the solver.
struct Bits {
  std::string term = {}; ///< Empty in a constant.
  std::uint64_t offset = 0;

  /// An address in the library. Its number lets code find it, and is never shown to the solver.
  static Bits in_library(std::uint64_t address);

  [[nodiscard]] bool is_constant() const { return term.empty(); }
  [[nodiscard]] std::string text() const;
  bool operator==(const Bits&) const = default;
};

Bits operator+(const Bits& a, const Bits& b);
Bits operator+(const Bits& a, std::uint64_t offset);
Bits operator-(const Bits& a, const Bits& b);
/// A formula: `true` or `false` if the terms settle it.
std::string equals(const Bits& a, const Bits& b);

/// One path through the code. Both sides of every test are followed, feasible or not.
class BitVectors {
public:
  using Value = Bits;

  /// Calls `run` once for each way through its calls of `is_zero`. Throws Undecided if there are
  /// too many.
  static void explore(const std::function<void(BitVectors&)>& run);

  static Value constant(std::uint64_t value) { return {"", value}; }
  /// The same call of the same path gives the same name: `any0`, `any1` and so on.
  Value arbitrary(unsigned width);
  static Value truncate(const Value& value, unsigned width);
  static Value multiply(const Value& a, const Value& b);
  static Value multiply_high(const Value& a, const Value& b);
  static Value quotient(const Value& a, const Value& b, unsigned width);
  static Value shift_right(const Value& value, unsigned count);
  static Value bit_and(const Value& a, const Value& b, unsigned width);
  static Value bit_or(const Value& a, const Value& b, unsigned width);
  Value bit_xor(const Value& a, const Value& b, unsigned width);
  [[nodiscard]] Value equal(const Value& a, const Value& b) const;
  static Value below(const Value& a, const Value& b);
  bool is_zero(const Value& value);

  void assume(const std::string& formula) { facts_.push_back(formula); }
  /// All that holds on the path so far.
  [[nodiscard]] std::string condition() const;
  /// Zero if the path has tested it and found it so.
  [[nodiscard]] Value simplified(const Value& value) const;
  [[nodiscard]] std::size_t arbitrary_count() const { return arbitrary_count_; }

private:
  explicit BitVectors(std::vector<bool>& answers) : answers_(answers) {}

  [[nodiscard]] std::string zero_test(const Value& value) const;

  std::vector<bool>& answers_;
  std::size_t position_ = 0;
  std::size_t arbitrary_count_ = 0;
  std::vector<std::string> facts_;
  /// For each exclusive or. Z3 takes minutes over what it would see at once from the equation.
  std::map<std::string, std::string> zero_when_;
};

/// Replaces the library's addresses in `assertions` by variables that are only known to differ, and
/// declares those. What is then proved holds wherever a linker puts things, and costs the same.
std::string without_layout(const std::string& assertions);

/// Declares `prefix`0 to `prefix`(count - 1).
std::string declare_bits(const char* prefix, std::size_t count);

} // namespace sendcheck::proofs
