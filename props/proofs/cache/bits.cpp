#include "props/proofs/cache/bits.h"

#include "props/proofs/lift/ir.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <optional>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t max_paths = 256;
constexpr std::size_t max_term_size = 100'000;

constexpr std::string_view library_term = "library", address_start = "(library ";

Bits apply(const char* operation, const Bits& a, const Bits& b) {
  if (a.term.size() + b.term.size() > max_term_size) {
    throw Undecided("the code computes a value that is too involved");
  }
  return {fmt::format("({} {} {})", operation, a.text(), b.text())};
}

/// Applies an operation to the terms and to the constants apart. An address stays in one piece.
template <class Operation>
Bits combine(const char* name, const Bits& a, const Bits& b, Operation operation) {
  const auto whole = [](const Bits& value) {
    return value.term == library_term ? Bits{value.text()} : value;
  };
  const Bits left = whole(a), right = whole(b);
  return {apply(name, {left.term}, {right.term}).term, operation(left.offset, right.offset)};
}

bool are_constant(const Bits& a, const Bits& b) {
  return a.is_constant() && b.is_constant();
}

// A flag stays a formula, which the solver can substitute from.
constexpr std::string_view flag_start = "(ite ",
                           flag_end = " #x0000000000000001 #x0000000000000000)";

Bits one_if(const std::string& formula) {
  return {fmt::format("{}{}{}", flag_start, formula, flag_end)};
}

std::string negated(const std::string& formula) {
  constexpr std::string_view start = "(not ";
  return formula.starts_with(start)
             ? formula.substr(start.size(), formula.size() - start.size() - 1)
             : fmt::format("{}{})", start, formula);
}

std::optional<std::string> formula_of(const Bits& value) {
  if (value.offset != 0 || !value.term.starts_with(flag_start) || !value.term.ends_with(flag_end)) {
    return std::nullopt;
  }
  return value.term.substr(flag_start.size(),
                           value.term.size() - flag_start.size() - flag_end.size());
}

} // namespace

Bits Bits::in_library(std::uint64_t address) {
  return {std::string(library_term), address};
}

std::string Bits::text() const {
  if (term == library_term) {
    return fmt::format("{}{})", address_start, offset);
  }
  const std::string number = fmt::format("(_ bv{} 64)", offset);
  return is_constant() ? number : offset == 0 ? term : fmt::format("(bvadd {} {})", term, number);
}

Bits operator+(const Bits& a, const Bits& b) {
  if (a.is_constant() || b.is_constant()) {
    return {a.term + b.term, a.offset + b.offset};
  }
  return combine("bvadd", a, b, std::plus<>());
}

Bits operator+(const Bits& a, std::uint64_t offset) {
  return {a.term, a.offset + offset};
}

Bits operator-(const Bits& a, const Bits& b) {
  if (a.term == b.term || b.is_constant()) {
    return {a.term == b.term ? "" : a.term, a.offset - b.offset};
  }
  return combine("bvsub", a, b, std::minus<>());
}

std::string equals(const Bits& a, const Bits& b) {
  return a.term != b.term ? apply("=", a, b).term : a.offset == b.offset ? "true" : "false";
}

void BitVectors::explore(const std::function<void(BitVectors&)>& run) {
  std::vector<bool> answers;
  for (std::size_t paths = 0; paths < max_paths; ++paths) {
    BitVectors path(answers);
    run(path);
    while (!answers.empty() && !answers.back()) {
      answers.pop_back();
    }
    if (answers.empty()) {
      return;
    }
    answers.back() = false;
  }
  throw Undecided(fmt::format("the code has over {} paths", max_paths));
}

bool BitVectors::is_zero(const Bits& value) {
  if (value.is_constant()) {
    return value.offset == 0;
  }
  if (position_ == answers_.size()) {
    answers_.push_back(true);
  }
  const bool answer = answers_[position_++];
  const std::string not_zero = formula_of(value).value_or(apply("distinct", value, {}).term);
  assume(answer ? negated(not_zero) : not_zero);
  return answer;
}

std::string BitVectors::condition() const {
  return fmt::format("(and true true {})", fmt::join(facts_, " "));
}

Bits BitVectors::simplified(const Bits& value) const {
  return std::ranges::find(facts_, zero_test(value)) == facts_.end() ? value : Bits{};
}

Bits BitVectors::arbitrary(unsigned width) {
  return truncate({fmt::format("any{}", arbitrary_count_++)}, width);
}

Bits BitVectors::truncate(const Bits& value, unsigned width) {
  return width == 64 || formula_of(value)
             ? value
             : bit_and(value, constant(low_bits(UINT64_MAX, width)), 64);
}

Bits BitVectors::multiply(const Bits& a, const Bits& b) {
  return are_constant(a, b) ? constant(a.offset * b.offset)
         : b == constant(1) ? a
                            : apply("bvmul", a, b);
}

Bits BitVectors::multiply_high(const Bits& a, const Bits& b) {
  return {
      fmt::format("((_ extract 127 64) (bvmul ((_ zero_extend 64) {}) ((_ zero_extend 64) {})))",
                  a.text(), b.text())};
}

Bits BitVectors::quotient(const Bits& a, const Bits& b, unsigned /*width*/) {
  return {fmt::format("(ite {} (_ bv0 64) {})", equals(b, {}), apply("bvudiv", a, b).term)};
}

Bits BitVectors::shift_right(const Bits& value, unsigned count) {
  return value.is_constant() ? constant(value.offset >> count)
                             : apply("bvlshr", value, constant(count));
}

Bits BitVectors::bit_and(const Bits& a, const Bits& b, unsigned /*width*/) {
  if (are_constant(a, b)) {
    return constant(a.offset & b.offset);
  }
  // Z3 rewrites the two orders differently, and is then slow to see that they are equal.
  return a == b ? a : a.text() < b.text() ? apply("bvand", a, b) : apply("bvand", b, a);
}

Bits BitVectors::bit_or(const Bits& a, const Bits& b, unsigned /*width*/) {
  return are_constant(a, b) ? constant(a.offset | b.offset) : apply("bvor", a, b);
}

Bits BitVectors::bit_xor(const Bits& a, const Bits& b, unsigned /*width*/) {
  if (const auto formula = formula_of(a); formula && b.is_constant() && b.offset <= 1) {
    return b.offset == 0 ? a : one_if(negated(*formula));
  }
  if (are_constant(a, b)) {
    return constant(a.offset ^ b.offset);
  }
  Bits difference = apply("bvxor", a, b);
  zero_when_[difference.term] = equals(a, b);
  return difference;
}

std::string BitVectors::zero_test(const Bits& value) const {
  const auto known = zero_when_.find(value.text());
  return known == zero_when_.end() ? equals(value, {}) : known->second;
}

Bits BitVectors::equal(const Bits& a, const Bits& b) const {
  return a.term == b.term ? constant(a == b ? 1 : 0)
                          : one_if(b == Bits{} ? zero_test(a) : equals(a, b));
}

Bits BitVectors::below(const Bits& a, const Bits& b) {
  return are_constant(a, b) ? constant(a.offset < b.offset ? 1 : 0)
                            : one_if(apply("bvult", a, b).term);
}

std::string without_layout(const std::string& assertions) {
  std::map<std::string, std::size_t> numbers;
  std::string renamed;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = assertions.find(address_start, copied)) != std::string::npos;) {
    const std::size_t end = assertions.find(')', at) + 1;
    const auto known = numbers.emplace(assertions.substr(at, end - at), numbers.size()).first;
    renamed += fmt::format("{}address{}", assertions.substr(copied, at - copied), known->second);
    copied = end;
  }
  std::string text = declare_bits("address", numbers.size());
  for (std::size_t a = 0; a < numbers.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      text += fmt::format("(assert (distinct address{} address{}))\n", b, a);
    }
  }
  return text + renamed + assertions.substr(copied);
}

std::string declare_bits(const char* prefix, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index) {
    text += fmt::format("(declare-const {}{} (_ BitVec 64))\n", prefix, index);
  }
  return text;
}

} // namespace sendcheck::proofs
