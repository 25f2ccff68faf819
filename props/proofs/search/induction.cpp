// Cuts the code at its loop heads, and follows every path from the entry or a head to the next
// head or a return. A round in which no role or invariant had to give way is the proof; earlier
// rounds only find what to prove.
#include "props/proofs/search/induction.h"

#include "props/proofs/guess/invariant.h"
#include "props/proofs/guess/ranking.h"
#include "props/proofs/guess/roles.h"

#include <fmt/format.h>
#include <set>

namespace sendcheck::proofs {
namespace {

enum Claim : std::size_t { first_match, null_if_absent, in_bounds, terminates, restores, claims };

constexpr std::array<const char*, claims> claim_text = {
    "a key that is present gives its first occurrence, never null",
    "a key that is absent gives null",
    "every read is inside the list, and nothing is written outside the function's frame",
    "every loop ends", "callee-saved registers and the stack pointer are restored"};

struct Loop {
  std::vector<std::vector<Role>> guesses; ///< For each live register. The last is in force.
  Invariant invariant;

  [[nodiscard]] std::vector<Role> roles() const {
    std::vector<Role> current;
    current.reserve(guesses.size());
    for (const std::vector<Role>& ranked : guesses) {
      current.push_back(ranked.back());
    }
    return current;
  }

  [[nodiscard]] std::vector<Variable> counters() const {
    std::vector<Variable> variables;
    for (const Role& role : roles()) {
      if (role.has_counter()) {
        variables.push_back(ghost::counter(role.reg));
      }
    }
    return variables;
  }
};

Formula substitute(Formula formula, const std::map<Variable, Linear>& values) {
  formula.term = formula.term.substitute(values);
  for (Formula& part : formula.parts) {
    part = substitute(std::move(part), values);
  }
  return formula;
}

class Prover {
public:
  Prover(const Search& search, Samples samples, QueryLog* log)
      : search_(search), specification_(search), samples_(std::move(samples)), log_(log),
        solver_(log) {
    solver_.assume(specification_.precondition());
  }

  Induction prove() {
    do {
      run_round();
    } while (round_.gave_way);

    std::map<std::size_t, std::vector<Variable>> counters;
    for (const std::size_t head : round_.heads) {
      counters[head] = loops_.at(head).counters();
    }
    Ranking ranking = find_ranking(solver_, counters, round_.transitions);
    if (ranking.unranked_head) {
      fail(terminates, "no rank falls in the loop", *ranking.unranked_head);
    }

    Induction result;
    for (std::size_t claim = 0; claim < claims; ++claim) {
      const std::string& obstacle = round_.obstacles[claim];
      result.obligations.push_back({claim_text[claim], obstacle.empty(), obstacle});
    }
    for (const std::size_t head : round_.heads) {
      result.invariants.push_back(describe(head, ranking.ranks[head]));
    }
    return result;
  }

private:
  struct Round {
    std::vector<std::size_t> heads; ///< Those reached so far.
    std::vector<Transition> transitions;
    std::array<std::string, claims> obstacles;
    bool gave_way = false;
  };

  void run_round() {
    round_ = {};
    for (auto& [head, loop] : loops_) {
      loop.invariant.choose_facts(solver_);
    }
    if (log_ != nullptr) {
      log_->clear();
    }
    Path::explore(solver_, [&](Path& path) {
      Integers integers(path);
      return follow(integers, specification_.entry_state(), std::nullopt);
    });
    // Grows as more heads are reached.
    for (std::size_t done = 0; done < round_.heads.size();) {
      explore_from(round_.heads[done++]);
    }
  }

  void explore_from(std::size_t head) {
    Loop& loop = loops_.at(head);
    loop.invariant.choose_facts(solver_);
    const Formula invariant = loop.invariant.formula();
    const std::vector<Role> roles = loop.roles();
    Path::explore(solver_, [&](Path& path) {
      Integers integers(path);
      path.assume(invariant);
      State<Linear> state{std::vector<Linear>(search_.program.registers.size()), head};
      for (const Role& role : roles) {
        state[role.reg] = role.any_value(specification_, integers);
      }
      return follow(integers, std::move(state), head);
    });
  }

  /// False if a role gave way, which makes further paths from here a waste.
  bool follow(Integers& integers, State<Linear> state, std::optional<std::size_t> from) {
    const Specification::KeyReader key_at = specification_.ghost_keys();
    Status status = from ? specification_.execute(integers, key_at, state) : Status::running;
    while (status == Status::running) {
      if (search_.program.nodes[state.node].is_loop_head) {
        return arrive(integers, state, from);
      }
      status = specification_.execute(integers, key_at, state);
    }
    if (status == Status::faulted) {
      fail(in_bounds, "the read may be outside the list", state.node);
    } else {
      check_return(state);
    }
    return true;
  }

  void check_return(const State<Linear>& state) {
    if (!solver_.entails(specification_.finds_first_match(state))) {
      fail(first_match, "the result may be something else", state.node);
    }
    if (!solver_.entails(specification_.null_when_absent(state))) {
      fail(null_if_absent, "the result may not be null", state.node);
    }
    for (const Register reg : search_.program.architecture->preserved) {
      if (!solver_.entails(specification_.restores(reg, state))) {
        fail(restores, search_.program.info(reg).name + " may have changed", state.node);
      }
    }
  }

  bool arrive(Integers& integers, const State<Linear>& state, std::optional<std::size_t> from) {
    const std::size_t head = state.node;
    Loop& loop = loop_at(head);
    if (std::ranges::find(round_.heads, head) == round_.heads.end()) {
      round_.heads.push_back(head);
    }
    std::map<Variable, Linear> counters;
    for (std::vector<Role>& ranked : loop.guesses) {
      const Role role = ranked.back();
      const std::optional<Linear> counter = role.match(specification_, integers, state[role.reg]);
      if (!counter) {
        ranked.pop_back();
        guess_invariant(head);
        round_.gave_way = true;
        return false;
      }
      counters[ghost::counter(role.reg)] = *counter;
    }
    while (const auto before =
               solver_.model_of(negation(substitute(loop.invariant.formula(), counters)))) {
      Model after = *before;
      for (const auto& [variable, value] : counters) {
        after[variable] = value.value_in(*before);
      }
      if (holds_in(loop.invariant.formula(), after)) {
        throw std::logic_error("the solver's counterexample does not break the invariant");
      }
      loop.invariant.admit(after);
      round_.gave_way = true;
    }
    if (from) {
      round_.transitions.push_back({*from, head, all_of(integers.path().facts()), counters});
    }
    return true;
  }

  Loop& loop_at(std::size_t head) {
    const auto [found, is_new] = loops_.try_emplace(head);
    if (is_new) {
      for (const Register reg : search_.program.live_at(head)) {
        found->second.guesses.push_back(guess_roles(search_, reg, samples_.visits[head]));
      }
      guess_invariant(head);
      // No facts are chosen yet, so this arrival has still to be checked against them.
      round_.gave_way = true;
    }
    return found->second;
  }

  void guess_invariant(std::size_t head) {
    Loop& loop = loops_.at(head);
    const std::vector<Role> roles = loop.roles();
    std::set<Model> states;
    for (const Visit& visit : samples_.visits[head]) {
      Model state = {
          {ghost::lower, visit.lower}, {ghost::upper, visit.upper}, {ghost::count, visit.count}};
      for (const Role& role : roles) {
        if (role.has_counter()) {
          state[ghost::counter(role.reg)] = role.counter_in(visit);
        }
      }
      states.insert(state);
    }
    loop.invariant =
        states.empty() ? Invariant() : Invariant(loop.counters(), {states.begin(), states.end()});
  }

  void fail(Claim claim, const std::string& what, std::size_t node) {
    if (round_.obstacles[claim].empty()) {
      round_.obstacles[claim] = what + " at " + search_.program.nodes[node].location();
    }
  }

  [[nodiscard]] LoopInvariant describe(std::size_t head, const std::vector<Linear>& ranks) const {
    const Loop& loop = loops_.at(head);
    std::map<Variable, std::string> counter_names;
    const VariableNames name = [&](Variable variable) {
      const auto known = counter_names.find(variable);
      return known != counter_names.end() ? known->second : specification_.name_of(variable);
    };
    LoopInvariant result{search_.program.nodes[head].location(), {}, {}};
    for (const Role& role : loop.roles()) {
      if (role.has_counter()) {
        const std::string letters = "ijkpqrstuvwxyz";
        const std::size_t index = counter_names.size();
        counter_names[ghost::counter(role.reg)] =
            index < letters.size() ? letters.substr(index, 1) : fmt::format("i{}", index);
      }
      const bool untouched = role.base == role.reg && !role.has_counter() && role.offset == 0;
      if (role.width != 0 && !untouched) {
        result.registers.push_back(
            fmt::format("{}{} = {}", search_.program.info(role.reg).name,
                        role.width == 64 ? "" : fmt::format(" (low {} bits)", role.width),
                        role.term(specification_).text(name)));
      }
    }
    result.facts = loop.invariant.describe(name);
    for (const Linear& rank : ranks) {
      result.rank += (result.rank.empty() ? "" : ", then ") + rank.text(name);
    }
    return result;
  }

  const Search& search_;
  Specification specification_;
  Samples samples_;
  QueryLog* log_;
  Solver solver_;
  std::map<std::size_t, Loop> loops_;
  Round round_;
};

} // namespace

Induction prove_by_induction(const Search& search, const Samples& samples, QueryLog* log) {
  return Prover(search, samples, log).prove();
}

} // namespace sendcheck::proofs
