// The candidate facts of one cut, for Houdini: start with all that the samples allow, and weaken
// those that a counterexample breaks. States are sorted into modes by a few tests, such as whether
// a remembered match is still null, and each mode has facts of its own.
#pragma once

#include "props/proofs/guess/bounds.h"
#include "props/proofs/guess/roles.h"

namespace sendcheck::proofs {

/// Each kind tries more facts than the one before, and takes longer.
enum class Vocabulary : std::uint8_t { plain, with_sentinels, with_long_sums };

class Invariant {
public:
  /// Each state gives a value to the counters and the fixed variables.
  Invariant(const Search& search, const std::map<Register, RoleGuess>& roles,
            const std::vector<Model>& states, Vocabulary vocabulary);
  Invariant(const Invariant&) = delete;
  Invariant& operator=(const Invariant&) = delete;

  /// The facts that were last chosen, as weakened since.
  [[nodiscard]] std::vector<Formula> facts() const;
  /// Afterwards `facts` hold in `state`.
  void admit(const Model& state, bool is_made_up);
  /// Chooses a few facts that imply all the rest, given what the solver assumes.
  void choose_facts(Solver& solver);
  [[nodiscard]] std::vector<std::string> describe(const VariableNames& name) const;

private:
  /// `term` <= 0, or `term` = 0.
  struct Test {
    Formula formula;
    std::optional<Variable> null_of = {};
  };
  /// For each test, whether it holds.
  using Mode = std::vector<bool>;

  void add_counter(Variable counter, const RoleGuess& guess, const std::vector<Model>& states,
                   bool has_powers, Vocabulary vocabulary);
  [[nodiscard]] std::vector<Bounds> no_states(const Mode& mode) const;
  [[nodiscard]] Formula formula_of(const Mode& mode) const;
  [[nodiscard]] Formula formula_of(const Bound& bound) const;
  [[nodiscard]] Formula guard_formula(std::size_t guard) const;
  [[nodiscard]] std::string text_of(const Bound& bound, const VariableNames& name) const;
  void drop_implied(Bounds& bounds, Solver& solver) const;

  std::vector<Column> columns_;
  std::vector<Term> terms_;
  std::vector<Test> tests_;
  std::vector<Variable> powers_of_two_; ///< Counters that are one, or are zero.
  std::vector<Bound> axioms_, guards_;
  std::set<Integer> count_thresholds_;
  /// The bounds that always hold, and then those that hold under each guard.
  std::map<Mode, std::vector<Bounds>> modes_;
  bool choice_is_stale_ = true;
};

} // namespace sendcheck::proofs
