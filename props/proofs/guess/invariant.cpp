#include "props/proofs/guess/invariant.h"

#include "props/proofs/run/memory.h"
#include "props/proofs/run/samples.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

namespace sendcheck::proofs {
namespace {

// The first three columns, and the terms over them that guards and axioms use.
constexpr std::size_t lower_column = 0, upper_column = 1, count_column = 2;
const Term minus_lower{{{lower_column, -1}}}, minus_upper{{{upper_column, -1}}},
    minus_count{{{count_column, -1}}}, lower_minus_upper{{{lower_column, 1}, {upper_column, -1}}},
    lower_minus_count{{{lower_column, 1}, {count_column, -1}}},
    upper_minus_count{{{upper_column, 1}, {count_column, -1}}};

constexpr std::size_t most_columns = 20, most_columns_for_long_sums = 10, most_tests = 8;
constexpr int lowest_exponent = -1, highest_exponent = 64;

bool is_power_or_zero(Integer value) {
  return value >= 0 && (value & (value - 1)) == 0;
}

Formula any_of(std::vector<Formula> parts) {
  std::ranges::transform(parts, parts.begin(), negation);
  return negation(all_of(std::move(parts)));
}

bool has_powers_of_two(const Program& program) {
  return std::ranges::any_of(program.nodes, [](const Node& node) {
    return std::ranges::any_of(node.instruction.steps, [](const Step& step) {
      return step.op == Op::power_of_two || step.op == Op::bit_width;
    });
  });
}

/// `term` compared with zero, with each part on the side where it is positive.
std::string comparison(const Linear& term, const char* relation, const VariableNames& name) {
  Linear left = std::max<Integer>(term.constant, 0);
  for (const auto& [variable, coefficient] : term.coefficients) {
    left.add_term(variable, std::max<Integer>(coefficient, 0));
  }
  return fmt::format("{} {} {}", left.text(name), relation, (left - term).text(name));
}

std::string at_most_zero(const Linear& term, const VariableNames& name) {
  return term.constant == 1 ? comparison(term - 1, "<", name) : comparison(term, "<=", name);
}

} // namespace

Invariant::Invariant(const Search& search, const std::map<Register, RoleGuess>& roles,
                     const std::vector<Model>& states, Vocabulary vocabulary)
    : columns_{{ghost::lower}, {ghost::upper}, {ghost::count}} {
  for (const auto& [reg, guess] : roles) {
    if (guess.role.unit != 0 && columns_.size() < most_columns) {
      add_counter(ghost::counter(reg), guess, states, has_powers_of_two(search.program),
                  vocabulary);
    }
  }
  tests_.resize(std::min(tests_.size(), most_tests), {all_of({})});
  terms_ = terms_over(columns_, vocabulary == Vocabulary::with_long_sums &&
                                        columns_.size() <= most_columns_for_long_sums
                                    ? 4
                                    : 3);
  // A fact about a power is costly. Most loops need only one that bounds what is left by it.
  std::erase_if(terms_, [&](const Term& term) {
    return vocabulary == Vocabulary::plain &&
           std::ranges::any_of(term.parts, [&](const auto& part) {
             return columns_[part.first].exponent_shift && part.second > 0;
           });
  });
  for (const Term* term : {&minus_lower, &minus_upper, &minus_count, &lower_minus_upper,
                           &lower_minus_count, &upper_minus_count}) {
    axioms_.push_back({term, 0});
  }
  const Finds finds = search.contract.finds;
  const bool is_about_upper =
      finds == Finds::last || finds == Finds::upper || finds == Finds::floor;
  guards_ = {{&lower_minus_upper, -1}, {is_about_upper ? &minus_upper : &lower_minus_count, -1}};
  if (vocabulary != Vocabulary::plain) {
    guards_.insert(guards_.end(), {{is_about_upper ? &lower_minus_count : &minus_upper, -1},
                                   {&minus_lower, -1},
                                   {&upper_minus_count, -1}});
  }
  for (const std::uint64_t constant : constants_of(search.program)) {
    if (constant < VirtualMemory::longest(search.contract)) {
      count_thresholds_.insert(constant);
    }
  }
  for (const Model& state : states) {
    admit(state, false);
  }
}

void Invariant::add_counter(Variable counter, const RoleGuess& guess,
                            const std::vector<Model>& states, bool has_powers,
                            Vocabulary vocabulary) {
  if (guess.is_key) {
    tests_.insert(tests_.end(), {{less(counter, ghost::key)}, {same(counter, ghost::key)}});
    return;
  }
  std::set<Integer> values;
  for (const Model& state : states) {
    values.insert(state.at(counter));
  }
  if (guess.role.may_be_null) {
    tests_.push_back({same(counter, Role::null_counter), counter});
  } else if (*values.begin() >= -1 && *values.rbegin() <= 1) {
    for (const Integer value : values) {
      tests_.push_back({same(counter, value)});
    }
  } else if (vocabulary != Vocabulary::plain) {
    // "Nothing yet" is commonly written as -1, or as the count.
    tests_.push_back({same(counter, *values.begin() == -1 ? Linear(-1) : ghost::count)});
  }
  if (values.size() > 4 && std::ranges::all_of(values, is_power_or_zero)) {
    powers_of_two_.push_back(counter);
    tests_.push_back({same(counter, 0)});
    columns_[lower_column].may_be_doubled = columns_[upper_column].may_be_doubled = true;
  }
  columns_.push_back({counter, vocabulary == Vocabulary::with_long_sums ||
                                   std::ranges::count(powers_of_two_, counter) != 0});
  if (has_powers && *values.begin() >= lowest_exponent && *values.rbegin() <= highest_exponent &&
      values.size() > 4) {
    for (const int shift : {-1, 0, 1}) {
      columns_.push_back({counter, false, shift});
    }
  }
}

std::vector<Bounds> Invariant::no_states(const Mode& mode) const {
  std::vector<const Term*> terms;
  for (const Term& term : terms_) {
    bool is_about_null = false;
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      is_about_null |= mode[test] && std::ranges::any_of(term.parts, [&](const auto& part) {
                         return columns_[part.first].variable == tests_[test].null_of;
                       });
    }
    if (!is_about_null) {
      terms.push_back(&term);
    }
  }
  return std::vector(guards_.size() + 1, Bounds(terms));
}

void Invariant::admit(const Model& state, bool is_made_up) {
  static const std::set<Integer> none, of_exponents = {31, 32, 63, highest_exponent};
  const auto thresholds = [&](const Term& term) -> const std::set<Integer>& {
    const std::size_t column = term.parts[0].first;
    const bool is_exponent =
        column + 1 < columns_.size() && columns_[column + 1].exponent_shift == -1;
    return term.parts.size() > 1    ? none
           : column == count_column ? count_thresholds_
           : is_exponent            ? of_exponents
                                    : none;
  };
  Mode mode;
  for (const Test& test : tests_) {
    mode.push_back(holds_in(test.formula, state));
  }
  std::vector<Integer> row;
  for (const Column& column : columns_) {
    const auto value = state.find(column.variable);
    row.push_back(column.value_at(value == state.end() ? 0 : value->second));
  }
  if (!modes_.contains(mode)) {
    modes_.emplace(mode, no_states(mode));
  }
  std::vector<Bounds>& by_guard = modes_.at(mode);
  by_guard[0].admit(row, is_made_up, thresholds);
  for (std::size_t guard = 0; guard < guards_.size(); ++guard) {
    Integer value = 0;
    for (const auto& [column, factor] : guards_[guard].term->parts) {
      value += factor * row[column];
    }
    if (value <= guards_[guard].limit) {
      by_guard[guard + 1].admit(row, is_made_up, thresholds);
    }
  }
  std::erase_if(powers_of_two_, [&](Variable counter) {
    return !is_power_or_zero(Linear(counter).value_in(state));
  });
  choice_is_stale_ = true;
}

Formula Invariant::formula_of(const Mode& mode) const {
  std::vector<Formula> parts;
  for (std::size_t test = 0; test < tests_.size(); ++test) {
    parts.push_back(mode[test] ? tests_[test].formula : negation(tests_[test].formula));
  }
  return all_of(parts);
}

Formula Invariant::formula_of(const Bound& bound) const {
  Linear sum;
  std::vector<std::pair<std::size_t, int>> powers;
  for (const auto& [column, factor] : bound.term->parts) {
    if (columns_[column].exponent_shift) {
      powers.emplace_back(column, factor);
    } else {
      sum.add_term(columns_[column].variable, factor);
    }
  }
  if (powers.size() != 1) {
    return powers.empty() ? at_most(sum, bound.limit) : all_of({});
  }
  const auto& [column, factor] = powers[0];
  std::vector<Formula> cases;
  for (int exponent = lowest_exponent; exponent <= highest_exponent; ++exponent) {
    cases.push_back(
        implies(same(columns_[column].variable, exponent),
                at_most(sum + factor * columns_[column].value_at(exponent), bound.limit)));
  }
  return all_of(cases);
}

Formula Invariant::guard_formula(std::size_t guard) const {
  return guard == 0 ? all_of({}) : formula_of(guards_[guard - 1]);
}

std::vector<Formula> Invariant::facts() const {
  std::vector<Formula> facts, possible;
  for (const auto& [mode, by_guard] : modes_) {
    possible.push_back(formula_of(mode));
    for (std::size_t guard = 0; guard < by_guard.size(); ++guard) {
      const auto add = [&, &own = mode](const Formula& fact) {
        facts.push_back(own.empty() && guard == 0
                            ? fact
                            : implies(all_of({possible.back(), guard_formula(guard)}), fact));
      };
      if (!by_guard[guard].has_states()) {
        add(less(0, 0));
      }
      for (const Bound& bound : by_guard[guard].all) {
        if (bound.is_chosen) {
          add(formula_of(bound));
        }
      }
    }
  }
  if (!tests_.empty() || modes_.empty()) {
    facts.push_back(any_of(possible));
  }
  for (const Variable counter : powers_of_two_) {
    std::vector<Formula> values = {same(counter, 0)};
    for (unsigned exponent = 0; exponent < 64; ++exponent) {
      values.push_back(same(counter, power_of_two(exponent)));
    }
    facts.push_back(any_of(values));
  }
  return facts;
}

void Invariant::drop_implied(Bounds& bounds, Solver& solver) const {
  const Solver::Scope scope(solver);
  for (Bound& bound : bounds.all) {
    if (bound.is_chosen && (bound.is_chosen = !solver.entails(formula_of(bound)))) {
      solver.assume(formula_of(bound));
    }
  }
}

void Invariant::choose_facts(Solver& solver) {
  if (!std::exchange(choice_is_stale_, false)) {
    return;
  }
  for (auto& [mode, by_guard] : modes_) {
    const Solver::Scope in_mode(solver);
    solver.assume(formula_of(mode));
    for (std::size_t guard = 0; guard < by_guard.size(); ++guard) {
      Bounds& bounds = by_guard[guard];
      if (!bounds.has_states()) {
        continue;
      }
      std::vector<Bound> given = axioms_;
      if (guard > 0) {
        given.insert(given.end(), by_guard[0].all.begin(), by_guard[0].all.end());
        given.push_back(guards_[guard - 1]);
      }
      bounds.choose(given);
      {
        const Solver::Scope under_guard(solver);
        solver.assume(guard_formula(guard));
        drop_implied(bounds, solver);
      }
      for (const Bound& bound : bounds.all) {
        if (bound.is_chosen) {
          solver.assume(implies(guard_formula(guard), formula_of(bound)));
        }
      }
    }
  }
}

std::string Invariant::text_of(const Bound& bound, const VariableNames& name) const {
  Linear sum = -bound.limit;
  for (const auto& [column, factor] : bound.term->parts) {
    sum.add_term(static_cast<Variable>(column), factor);
  }
  return at_most_zero(sum, [&](Variable index) {
    const Column& column = columns_[static_cast<std::size_t>(index)];
    return column.exponent_shift
               ? fmt::format("2^({})",
                             (Linear(column.variable) + *column.exponent_shift).text(name))
               : name(column.variable);
  });
}

std::vector<std::string> Invariant::describe(const VariableNames& name) const {
  std::vector<std::string> lines;
  for (const Variable counter : powers_of_two_) {
    lines.push_back(name(counter) + " is 0 or a power of two");
  }
  for (const auto& [mode, by_guard] : modes_) {
    std::vector<std::string> tests;
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      const auto& [formula, null_of] = tests_[index];
      tests.push_back(null_of ? name(*null_of) + (mode[index] ? " is null" : " is not null")
                      : formula.kind == Formula::Kind::is_zero
                          ? comparison(formula.term, mode[index] ? "=" : "!=", name)
                          : at_most_zero(mode[index] ? formula.term : 1 - formula.term, name));
    }
    const std::string indent = tests.empty() ? "" : "  ";
    if (!tests.empty()) {
      lines.push_back(fmt::format("{} {}, and", &mode == &modes_.begin()->first ? "either" : "or",
                                  fmt::join(tests, ", ")));
    }
    for (std::size_t guard = 0; guard < by_guard.size(); ++guard) {
      const std::string condition = guard == 0 ? "" : text_of(guards_[guard - 1], name);
      if (!by_guard[guard].has_states()) {
        lines.push_back(indent + "not " + condition);
      }
      for (const Bound& bound : by_guard[guard].all) {
        if (bound.is_chosen) {
          lines.push_back(indent + (guard == 0 ? "" : "if " + condition + ": ") +
                          text_of(bound, name));
        }
      }
    }
  }
  return modes_.empty() ? std::vector<std::string>{"no run gets here"} : lines;
}

} // namespace sendcheck::proofs
