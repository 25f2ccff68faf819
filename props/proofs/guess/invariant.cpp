#include "props/proofs/guess/invariant.h"

#include "props/proofs/check/specification.h"

#include <utility>

namespace sendcheck::proofs {
namespace {

/// Bounds stay within this of zero, so that a fact can be weakened only a few times.
constexpr Integer max_bound = 8;
constexpr Integer min_bound = -64;

struct Guard {
  Formula formula;
  const char* text;
};

const std::array<Guard, 3>& guards() {
  static const std::array<Guard, 3> all = {{{all_of({}), ""},
                                            {less(ghost::lower, ghost::count), "if L < n: "},
                                            {less(ghost::lower, ghost::upper), "if L < U: "}}};
  return all;
}

/// Those with the fewest variables first, since they read best.
std::vector<Linear> candidate_terms(const std::vector<Variable>& counters) {
  const std::array ghosts = {ghost::lower, ghost::upper, ghost::count};
  std::vector<Linear> terms(counters.begin(), counters.end());
  std::vector<Linear> triples;
  terms.emplace_back(ghost::count);
  for (const Variable x : counters) {
    for (const Variable bound : ghosts) {
      terms.push_back(Linear(x) - bound);
    }
    for (const Variable y : counters) {
      if (x >= y) {
        continue;
      }
      const Linear sum = Linear(x) + y;
      const Linear difference = Linear(x) - y;
      terms.insert(terms.end(), {difference, sum});
      for (const Variable bound : ghosts) {
        triples.insert(triples.end(), {sum - bound, difference - bound, difference + bound});
      }
      for (const Variable z : counters) {
        if (z != x && z != y) {
          triples.push_back(sum - z);
        }
      }
    }
  }
  terms.push_back(Linear(ghost::upper) - ghost::lower);
  terms.insert(terms.end(), triples.begin(), triples.end());
  return terms;
}

} // namespace

Formula Invariant::Fact::formula() const {
  return guard == 0 ? at_most(term, bound) : implies(guards()[guard].formula, at_most(term, bound));
}

Invariant::Invariant(const std::vector<Variable>& counters, const std::vector<Model>& samples) {
  const std::vector<Linear> terms = candidate_terms(counters);
  for (std::size_t guard = 0; guard < guards().size(); ++guard) {
    for (const Linear& term : terms) {
      facts_.push_back({guard, -1 * term, min_bound});
      facts_.push_back({guard, term, min_bound});
    }
  }
  for (const Model& sample : samples) {
    admit(sample);
  }
}

Formula Invariant::formula() const {
  std::vector<Formula> parts;
  for (const Fact& fact : facts_) {
    if (fact.chosen) {
      parts.push_back(fact.formula());
    }
  }
  return all_of(parts);
}

void Invariant::admit(const Model& state) {
  std::vector<bool> applies;
  for (const Guard& guard : guards()) {
    applies.push_back(holds_in(guard.formula, state));
  }
  for (Fact& fact : facts_) {
    if (applies[fact.guard]) {
      fact.bound = std::max(fact.bound, fact.term.value_in(state));
    }
  }
  std::erase_if(facts_, [](const Fact& fact) { return fact.bound > max_bound; });
  choice_is_stale_ = true;
}

void Invariant::choose_facts(Solver& solver) {
  if (!std::exchange(choice_is_stale_, false)) {
    return;
  }
  {
    const Solver::Scope scope(solver);
    for (Fact& fact : facts_) {
      fact.chosen = !solver.entails(fact.formula());
      if (fact.chosen) {
        solver.assume(fact.formula());
      }
    }
  }
  // A fact that was chosen early may follow from later ones.
  for (Fact& fact : facts_) {
    if (std::exchange(fact.chosen, false)) {
      fact.chosen = !solver.entails(implies(formula(), fact.formula()));
    }
  }
}

std::vector<std::string> Invariant::describe(const VariableNames& name) const {
  std::vector<std::string> lines;
  for (const Fact& fact : facts_) {
    if (!fact.chosen) {
      continue;
    }
    Linear left;
    for (const auto& [variable, coefficient] : fact.term.coefficients) {
      left.add_term(variable, std::max<Integer>(coefficient, 0));
    }
    const bool strict = fact.bound == -1;
    if (fact.bound < -1) {
      left.constant = -fact.bound;
    }
    const Linear right = left - fact.term + fact.bound + (strict ? 1 : 0);
    lines.push_back(guards()[fact.guard].text + left.text(name) + (strict ? " < " : " <= ") +
                    right.text(name));
  }
  return lines;
}

} // namespace sendcheck::proofs
