// Linear integer arithmetic: all that a proof of a search says to the solver.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// Stands for the mathematical integers: arithmetic that would overflow throws Undecided.
using Integer = __int128;

constexpr Integer power_of_two(unsigned exponent) {
  return Integer{1} << exponent;
}

enum class Variable : int {};

/// A variable that is missing is zero.
using Model = std::map<Variable, Integer>;
using VariableNames = std::function<std::string(Variable)>;

struct Linear {
  Linear(Integer value = 0) : constant(value) {}
  Linear(Variable variable) : coefficients{{variable, 1}} {}

  [[nodiscard]] bool is_constant() const { return coefficients.empty(); }
  [[nodiscard]] Integer value_in(const Model& model) const;
  [[nodiscard]] Linear substitute(const std::map<Variable, Linear>& values) const;
  [[nodiscard]] std::string text(const VariableNames& name) const;
  void add_term(Variable variable, Integer coefficient);
  bool operator==(const Linear&) const = default;

  std::map<Variable, Integer> coefficients; ///< None is zero.
  Integer constant = 0;
};

Linear operator+(Linear a, const Linear& b);
Linear operator-(const Linear& a, const Linear& b);
Linear operator*(Integer factor, const Linear& a);

struct Formula {
  enum class Kind { at_most_zero, is_zero, negation, conjunction };

  Kind kind;
  Linear term = {};
  std::vector<Formula> parts = {};
};

Formula at_most(const Linear& a, const Linear& b);
Formula less(const Linear& a, const Linear& b);
Formula same(const Linear& a, const Linear& b);
/// low <= value < high
Formula within(const Linear& low, const Linear& value, const Linear& high);
Formula negation(Formula formula);
Formula all_of(std::vector<Formula> parts);
Formula implies(Formula premise, Formula conclusion);
bool holds_in(const Formula& formula, const Model& model);
bool has_variables(const Formula& formula);
bool only_mentions(const Formula& formula, const std::function<bool(Variable)>& is_allowed);
Formula substitute(Formula formula, const std::map<Variable, Linear>& values);

} // namespace sendcheck::proofs
