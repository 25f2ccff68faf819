#include "props/proofs/smt/linear.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

/// sum + a * b. Leaves headroom, so that negating or rounding a result cannot overflow.
Integer multiply_add(Integer sum, Integer a, Integer b) {
  constexpr Integer limit = power_of_two(126);
  Integer result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, sum, &result) ||
      result > limit || result < -limit) {
    throw Undecided("a coefficient is too large");
  }
  return result;
}

} // namespace

void Linear::add_term(Variable variable, Integer coefficient) {
  Integer& sum = coefficients[variable];
  sum = multiply_add(sum, 1, coefficient);
  if (sum == 0) {
    coefficients.erase(variable);
  }
}

Integer Linear::value_in(const Model& model) const {
  Integer sum = constant;
  for (const auto& [variable, coefficient] : coefficients) {
    if (const auto value = model.find(variable); value != model.end()) {
      sum = multiply_add(sum, coefficient, value->second);
    }
  }
  return sum;
}

Linear Linear::substitute(const std::map<Variable, Linear>& values) const {
  Linear sum = constant;
  for (const auto& [variable, coefficient] : coefficients) {
    const auto value = values.find(variable);
    sum = sum + coefficient * (value == values.end() ? Linear(variable) : value->second);
  }
  return sum;
}

std::string Linear::text(const VariableNames& name) const {
  std::string result;
  const auto append = [&](Integer factor, const std::string& what) {
    const Integer size = factor < 0 ? -factor : factor;
    result += factor < 0 ? (result.empty() ? "-" : " - ") : (result.empty() ? "" : " + ");
    result += size == 1 && !what.empty()
                  ? what
                  : fmt::format("{}{}{}", size, what.empty() ? "" : "*", what);
  };
  for (const bool positive : {true, false}) {
    for (const auto& [variable, coefficient] : coefficients) {
      if ((coefficient > 0) == positive) {
        append(coefficient, name(variable));
      }
    }
  }
  if (constant != 0 || result.empty()) {
    append(constant, "");
  }
  return result;
}

Linear operator+(Linear a, const Linear& b) {
  a.constant = multiply_add(a.constant, 1, b.constant);
  for (const auto& [variable, coefficient] : b.coefficients) {
    a.add_term(variable, coefficient);
  }
  return a;
}

Linear operator-(const Linear& a, const Linear& b) {
  return a + -1 * b;
}

Linear operator*(Integer factor, const Linear& a) {
  Linear product = multiply_add(0, factor, a.constant);
  for (const auto& [variable, coefficient] : a.coefficients) {
    product.add_term(variable, multiply_add(0, factor, coefficient));
  }
  return product;
}

Formula at_most(const Linear& a, const Linear& b) {
  return {Formula::Kind::at_most_zero, a - b};
}

Formula less(const Linear& a, const Linear& b) {
  return at_most(a + 1, b);
}

Formula same(const Linear& a, const Linear& b) {
  return {Formula::Kind::is_zero, a - b};
}

Formula within(const Linear& low, const Linear& value, const Linear& high) {
  return all_of({at_most(low, value), less(value, high)});
}

Formula negation(Formula formula) {
  return {Formula::Kind::negation, {}, {std::move(formula)}};
}

Formula all_of(std::vector<Formula> parts) {
  return {Formula::Kind::conjunction, {}, std::move(parts)};
}

Formula implies(Formula premise, Formula conclusion) {
  return negation(all_of({std::move(premise), negation(std::move(conclusion))}));
}

bool holds_in(const Formula& formula, const Model& model) {
  switch (formula.kind) {
  case Formula::Kind::at_most_zero:
    return formula.term.value_in(model) <= 0;
  case Formula::Kind::is_zero:
    return formula.term.value_in(model) == 0;
  case Formula::Kind::negation:
    return !holds_in(formula.parts[0], model);
  case Formula::Kind::conjunction:
    break;
  }
  return std::ranges::all_of(formula.parts,
                             [&](const Formula& part) { return holds_in(part, model); });
}

bool has_variables(const Formula& formula) {
  return !formula.term.is_constant() || std::ranges::any_of(formula.parts, has_variables);
}

bool only_mentions(const Formula& formula, const std::function<bool(Variable)>& is_allowed) {
  return std::ranges::all_of(formula.term.coefficients,
                             [&](const auto& each) { return is_allowed(each.first); }) &&
         std::ranges::all_of(formula.parts,
                             [&](const Formula& part) { return only_mentions(part, is_allowed); });
}

Formula substitute(Formula formula, const std::map<Variable, Linear>& values) {
  formula.term = formula.term.substitute(values);
  for (Formula& part : formula.parts) {
    part = substitute(std::move(part), values);
  }
  return formula;
}

} // namespace sendcheck::proofs
