#include "props/proofs/check/checker.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>

namespace sendcheck::proofs {
namespace {

void require(bool holds, const char* flaw) {
  if (!holds) {
    throw Undecided(std::string("the certificate is not well formed: ") + flaw);
  }
}

/// A variable of some path, or a counter of another cut, would mean something else at each use.
void check_form(const Cut& cut, const Program& program) {
  const auto is_fixed = [](Variable variable) { return variable < ghost::counter(Register{0}); };
  const auto is_in_scope = [&](Variable variable) {
    return is_fixed(variable) || std::ranges::any_of(cut.roles, [&](const auto& each) {
             return each.second.unit != 0 && ghost::counter(each.first) == variable;
           });
  };
  for (const auto& [reg, role] : cut.roles) {
    require(index_of(reg) < program.registers.size() && role.width - 1 < 64,
            "a role has no register");
    require(role.unit > 0 || (role.unit == 0 && !role.may_be_null), "a counter has no unit");
    require(only_mentions(same(role.base, 0), is_fixed), "a role's base can change");
  }
  require(only_mentions(all_of(cut.facts), is_in_scope), "a fact has a stray variable");
  for (const Linear& part : cut.rank) {
    require(only_mentions(same(part, 0), is_in_scope), "a rank has a stray variable");
  }
}

Formula is_in_range(const Role& role, const Linear& counter) {
  const Formula ordinary =
      within(role.lowest, role.unit * counter, role.lowest + power_of_two(role.width));
  return role.may_be_null ? implies(negation(ordinary), same(counter, Role::null_counter))
                          : ordinary;
}

Formula falls(const std::vector<Linear>& before, const std::vector<Linear>& after) {
  Formula result = less(0, 0);
  for (std::size_t index = before.size(); index-- > 0;) {
    result = all_of(
        {at_most(after[index], before[index]), implies(same(after[index], before[index]), result)});
  }
  return result;
}

/// One path, from the entry or a cut.
class Walk {
public:
  Walk(const Search& search, const Certificate& certificate, Solver& solver, Path& path,
       Judgement& judgement)
      : program_(search.program), specification_(search), certificate_(certificate),
        solver_(solver), path_(path), integers_(path), memory_(search.contract, integers_),
        judgement_(judgement) {}

  void start_at_entry() {
    state_ = specification_.entry_state();
    if (certificate_.contains(0)) {
      return arrive();
    }
    follow();
  }

  /// The solver assumes the cut's facts.
  void start_at(std::size_t node) {
    from_ = node;
    state_ = {std::vector<Linear>(program_.registers.size()), node};
    const Cut& cut = certificate_.at(node);
    for (const auto& [reg, role] : cut.roles) {
      if (role.unit != 0) {
        path_.assume(is_in_range(role, ghost::counter(reg)));
      }
    }
    for (const Register reg : program_.live_at(node)) {
      const auto role = cut.roles.find(reg);
      state_[reg] = role == cut.roles.end()
                        ? integers_.arbitrary(program_.info(reg).width)
                        : value_in(role->second, ghost::counter(reg), live_bits(reg));
    }
    follow();
  }

private:
  [[nodiscard]] unsigned live_bits(Register reg) const {
    return program_.nodes[state_.node].live[index_of(reg)];
  }

  /// Right in its low `bits`.
  Linear value_in(const Role& role, const Linear& counter, unsigned bits) {
    if (role.may_be_null && path_.decide(same(counter, Role::null_counter))) {
      return 0;
    }
    const Linear value = role.base + role.unit * counter;
    return bits <= role.width ? value : integers_.truncate(value, role.width);
  }

  /// Only a guess, until `value_in` has given the value back.
  Linear counter_for(const Role& role, const Linear& value) {
    if (role.may_be_null && integers_.is_zero(integers_.truncate(value, role.width))) {
      return Role::null_counter;
    }
    return role.unit == 0
               ? 0
               : integers_.divide(integers_.truncate(value - role.base - role.lowest, role.width) +
                                      role.lowest,
                                  role.unit);
  }

  void follow() {
    const auto load = [&](const Linear& address, unsigned width) {
      return memory_.read(address, width);
    };
    Status status = Status::running;
    for (std::size_t steps = 0; status == Status::running; ++steps) {
      if (steps > 0 && certificate_.contains(state_.node)) {
        return arrive();
      }
      require(steps < program_.nodes.size(), "a loop has no cut");
      status = execute(program_, integers_, load, state_);
    }
    const Node& node = program_.nodes[state_.node];
    const Formula never = less(0, 0);
    if (status == Status::stuck) {
      demand(Claim::modelled, never, node.why_stuck());
    } else if (status == Status::faulted) {
      demand(Claim::in_bounds, never, "the read may be outside the list" + here());
    } else {
      const Linear& result = state_[program_.architecture->result];
      demand(Claim::finds, specification_.finds_the_entry(integers_, result),
             "the result may be something else" + here());
      demand(Claim::absent, specification_.reports_absence(integers_, result),
             "the result may be something else" + here());
      if (node.unrestored) {
        demand(Claim::restores, never,
               program_.info(*node.unrestored).name + " may have changed" + here());
      }
    }
  }

  void arrive() {
    const Cut& cut = certificate_.at(state_.node);
    Arrival arrival{from_, state_.node, all_of({}), {}};
    for (const auto& [reg, role] : cut.roles) {
      const unsigned bits = live_bits(reg);
      const Linear counter = counter_for(role, state_[reg]);
      Formula fits = same(integers_.truncate(state_[reg] - value_in(role, counter, bits), bits), 0);
      if (role.unit != 0) {
        fits = all_of({fits, is_in_range(role, counter)});
        arrival.counters[ghost::counter(reg)] = counter;
      }
      if (!demand(Claim::roles, fits,
                  program_.info(reg).name + " may hold something else" + here())) {
        arrival.misfits.push_back(reg);
      }
    }
    demand(Claim::facts, substitute(all_of(cut.facts), arrival.counters),
           "a fact may be false" + here());
    if (from_) {
      const std::vector<Linear>& before = certificate_.at(*from_).rank;
      require(before.size() == cut.rank.size(), "two ranks differ in length");
      std::vector<Linear> after;
      for (const Linear& part : cut.rank) {
        after.push_back(part.substitute(arrival.counters));
      }
      demand(Claim::terminates, falls(before, after), "no rank falls in the loop" + here());
    }
    arrival.premise = all_of({all_of(path_.facts()), all_of(from_ ? certificate_.at(*from_).facts
                                                                  : std::vector<Formula>())});
    judgement_.arrivals.push_back(std::move(arrival));
  }

  [[nodiscard]] std::string here() const { return " at " + program_.nodes[state_.node].location(); }

  bool demand(Claim claim, const Formula& formula, std::string obstacle) {
    // One failure settles a claim, but each register's role is a question of its own.
    if (claim != Claim::roles && judgement_.failure_of(claim) != nullptr) {
      return false;
    }
    const std::optional<Model> model = solver_.model_of(negation(formula));
    if (model && judgement_.failure_of(claim) == nullptr) {
      Failure& failure =
          judgement_.failures.emplace_back(Failure{claim, std::move(obstacle), *model});
      for (const Specification::Memory::Entry& entry : memory_.entries_read()) {
        failure.keys[entry.index.value_in(*model)] = entry.key.value_in(*model);
      }
    }
    return !model;
  }

  const Program& program_;
  Specification specification_;
  const Certificate& certificate_;
  Solver& solver_;
  Path& path_;
  Integers integers_;
  Specification::Memory memory_;
  Judgement& judgement_;
  std::optional<std::size_t> from_;
  State<Linear> state_;
};

} // namespace

const Failure* Judgement::failure_of(Claim claim) const {
  const auto found = std::ranges::find(failures, claim, &Failure::claim);
  return found == failures.end() ? nullptr : &*found;
}

Judgement check_certificate(const Search& search, const Certificate& certificate, Solver& solver) {
  for (const auto& [node, cut] : certificate) {
    require(node < search.program.nodes.size(), "a cut has no instruction");
    check_form(cut, search.program);
  }
  const Solver::Scope scope(solver);
  solver.assume(Specification(search).precondition());
  Judgement judgement;
  Path::explore(solver, [&](Path& path) {
    Walk(search, certificate, solver, path, judgement).start_at_entry();
    return true;
  });
  for (const auto& each : certificate) {
    // Where the facts cannot hold, every arrival has been shown to be impossible.
    const Solver::Scope at_cut(solver);
    solver.assume(all_of(each.second.facts));
    if (solver.can_hold(all_of({}))) {
      Path::explore(solver, [&](Path& path) {
        Walk(search, certificate, solver, path, judgement).start_at(each.first);
        return true;
      });
    }
  }
  return judgement;
}

} // namespace sendcheck::proofs
